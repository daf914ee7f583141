import { oneLine } from "@/lib/base/text";
import { config } from "@/lib/platform/config";
import { maskedClip, maskSecrets } from "@/lib/platform/masking";
import type { Proposal } from "@/prisma/generated/client";
import { runIdsOf } from "../proposal";

/** These keep a title within GitHub's 256 characters, and a body within its 65,536. */
const TITLE_CHARS = 256;
const SUMMARY_CHARS = 10_000;
const LISTED_PROOFS = 100;

const CLOSING_KEYWORD =
  /\b(close[sd]?|fix(?:e[sd])?|resolve[sd]?)[\s:]+(?=(?:[\w.-]+\/[\w.-]+)?#\d|gh-\d|https?:\/\/[^\s/]+\/[\w.-]+\/[\w.-]+\/(?:issues|pull)\/\d)/gi;
const MENTION = /@(?=\w)/g;
const ZERO_WIDTH_SPACE = "\u200b";

/** A code block does not wrap, so a long line breaks at a space. */
const LINE = /(.{1,100})(?: |$)/gm;

/** "Fixes #12" would close that issue, from a commit message too. "Fixes issue #12" only names it. */
export function closingNothing(text: string): string {
  return text.replace(CLOSING_KEYWORD, "$1 issue ");
}

function wrapped(text: string): string {
  return text.replace(LINE, (line, words: string) => (line === words ? line : `${words}\n`));
}

/** GitHub renders nothing in a code block, and only a fence as long as its own ends one. */
function fenced(text: string): string {
  const longest = Math.max(2, ...(text.match(/`+/g) ?? []).map((run) => run.length));
  const fence = "`".repeat(longest + 1);
  return `${fence}text\n${text}\n${fence}`;
}

type Described = Pick<Proposal, "id" | "title" | "summary" | "runIds" | "scripted">;

export function describeProposal(proposal: Described, issueUrl: string | null): { title: string; body: string } {
  const { url } = config();
  const title = closingNothing(oneLine(maskSecrets(proposal.title))).replace(MENTION, `@${ZERO_WIDTH_SPACE}`);
  const summary = closingNothing(maskedClip(proposal.summary, SUMMARY_CHARS)).trim();
  const proofs = runIdsOf(proposal).slice(0, LISTED_PROOFS);
  const paragraphs = [
    summary && fenced(wrapped(summary)),
    proposal.scripted && "A scripted model wrote this change.",
    issueUrl && `Refs ${issueUrl}`,
    [
      `- [The review in Reins](${url}/reviews/${proposal.id})`,
      ...proofs.map((id) => `- [The proof of \`${id}\`](${url}/runs/${id})`),
    ].join("\n"),
    "Reins follows this pull request. Reviews and failed checks go back to it, and it rewrites this text with each revision.",
  ];
  return { title: title.slice(0, TITLE_CHARS).toWellFormed(), body: paragraphs.filter(Boolean).join("\n\n") };
}
