import { limits } from "@/lib/base/limits";
import { clip } from "@/lib/base/text";
import { showProposal } from "@/lib/proposals/views";
import type { Goal, Proposal, Unit } from "@/prisma/generated/client";
import { assignmentOf, DATA_WARNING, paragraphs, untrusted } from "./briefs";

export type ReviewRole = "rai" | "rubberduck" | "reviewer";

const LISTED_CHARS = 10_000;

const charges: Record<ReviewRole, string> = {
  rai: "Review this change for safety alone: leaked secrets, harm to people or data, and deception. Block it only for a finding that a person must judge.",
  rubberduck:
    "Critique this change: question its assumptions and look for what its author missed. Approve with notes if your points are only advice.",
  reviewer: "Decide whether this change may be merged. If you approve, it may land with no person looking at it.",
};

export function reviewBrief(role: ReviewRole, goal: Goal, unit: Unit, proposal: Proposal): string {
  const { files, evidence, flags, summary, base_commit } = showProposal(proposal);
  const isCut = proposal.excerpt.length > limits.reviewDiffChars;
  return paragraphs(
    `${charges[role]} Hand in your verdict with submit_review. Your copy of the repository holds the change.`,
    DATA_WARNING,
    "The author was asked for this:",
    assignmentOf(goal, unit),
    untrusted("the author's summary", clip(summary, LISTED_CHARS)),
    evidence.length === 0 ? "Reins ran no build or tests on it." : "Reins ran these itself, on exactly this commit:",
    ...evidence.map(({ command, exit_code, output }) =>
      untrusted(`${command} (exit code ${exit_code})`, clip(output, LISTED_CHARS)),
    ),
    flags.length === 0
      ? ""
      : untrusted("points to check", clip(flags.map(({ message }) => message).join("\n"), LISTED_CHARS)),
    untrusted("changed files", clip(files.map(({ status, path }) => `${status} ${path}`).join("\n"), LISTED_CHARS)),
    untrusted("the diff", proposal.excerpt),
    isCut ? `The diff is too long to show whole. Read the rest before you approve: git diff ${base_commit} HEAD` : "",
  );
}
