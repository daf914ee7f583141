import type { Definition } from "@/lib/agents/definition";
import { clip } from "@/lib/base/text";
import { readText } from "@/lib/platform/git/read-text";
import { maskSecrets } from "@/lib/platform/masking";
import { storeOf } from "@/lib/projects/store";
import type { Run } from "@/prisma/generated/client";
import { instructionsOf } from "../instructions";

const GUIDE_CHARS = 32_000;

const WORKSPACE_RULES = `You work in a private copy of a git repository. Paths are relative to its root.
Whatever you leave in the files becomes a proposal that others review, so there is no need to commit.
A reply with no tool call ends your work, and is the summary that the reviewer reads and the commit carries.
It replaces any earlier summary, so after feedback describe the whole change again, not only what you last did.`;

const READING_RULES =
  "You can read a private copy of the git repository. Paths are relative to its root. Changes to it are discarded.";

/** Depends only on the revision and the base commit, so it is the same text on every call and after every restart. */
export async function systemPrompt(definition: Definition, run: Run): Promise<string> {
  const sections = instructionsOf(definition);
  if (run.projectId && run.baseCommit) {
    const guide = await readText(storeOf(run.projectId), run.baseCommit, "AGENTS.md");
    sections.push(run.role === "worker" ? WORKSPACE_RULES : READING_RULES);
    sections.push(guide ? `The repository's AGENTS.md says:\n\n${clip(guide, GUIDE_CHARS)}` : "");
  }
  return maskSecrets(sections.filter((section) => section !== "").join("\n\n"));
}
