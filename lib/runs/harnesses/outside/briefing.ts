import { limits } from "@/lib/base/limits";
import { clip } from "@/lib/base/text";
import { maskSecrets } from "@/lib/platform/masking";
import { answerToolOf } from "@/lib/tools/toolset";
import type { Run } from "@/prisma/generated/client";
import type { RunSession } from "../../session";
import { digestLine, wordsOfPeople } from "../digest";
import { instructionsOf } from "../instructions";

const WORKSPACE_RULES = `The current folder is a private copy of a git repository.
Whatever you leave in its files becomes a proposal that others review, so there is no need to commit.
Your last message is the summary that they read, so let it describe the whole change.`;

function rulesFor({ role, projectId }: Run): string {
  const tool = answerToolOf(role);
  if (tool) {
    return `You have no ${tool.name} tool. Your last message takes its place, and must be only JSON that fits this schema: ${JSON.stringify(tool.inputSchema)}`;
  }
  return projectId ? WORKSPACE_RULES : "";
}

function section(heading: string, text: string): string {
  return text && `## ${heading}\n\n${text}`;
}

/** All that an agent with no memory of the work needs: its instructions, the task, a hand-over and the feedback. */
export function briefingFor({ definition, run, history }: RunSession): string {
  const steps = history.map((step) => step.content);
  const [task = "", ...feedback] = steps.flatMap(wordsOfPeople);
  const digest = clip(steps.flatMap(digestLine).join("\n"), limits.toolResultChars);
  const sections = [
    ...instructionsOf(definition),
    task,
    rulesFor(run),
    section("Hand-over", digest && `This work has begun, and the files are as it left them. So far:\n\n${digest}`),
    section("Feedback", feedback.join("\n\n")),
  ];
  return maskSecrets(sections.filter((text) => text !== "").join("\n\n"));
}
