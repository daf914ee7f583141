import type { Script } from "@/lib/models/script";
import type { Story } from "../story";
import { askAQuestion } from "./ask-a-question";
import { addCapitalize, addPlural } from "./collide-on-candidate";
import { compareForks } from "./compare-forks";
import { draftThenReview } from "./draft-then-review";
import { editAHandbook } from "./edit-a-handbook";
import { fixABug } from "./fix-a-bug";
import { leaveAPlaceholder } from "./leave-a-placeholder";
import { planThroughGates } from "./plan-through-gates";
import { postANotice } from "./post-a-notice";
import { runACommand } from "./run-a-command";
import { simulate } from "./simulate";
import { tryACanary } from "./try-a-canary";

/** The goal that starts as the sample loads. */
export const opening = fixABug;

/** In the order in which lists show them. */
export const stories: Story[] = [
  opening,
  planThroughGates,
  compareForks,
  addPlural,
  addCapitalize,
  draftThenReview,
  runACommand,
  askAQuestion,
  postANotice,
  simulate,
  editAHandbook,
  leaveAPlaceholder,
  tryACanary,
];

const OFF_SCRIPT =
  "I am a scripted sample agent, and this is not in my script, so I did nothing. " +
  "Connect a model in Settings, and give this to an agent that uses it.";

export const sampleScript: Script = [...stories.flatMap((story) => story.script), { replies: [{ text: OFF_SCRIPT }] }];
