import { clip } from "@/lib/base/text";
import { loadUnit } from "@/lib/goals/units";
import { db } from "@/lib/platform/db/connection";
import { loadProposal } from "@/lib/proposals/proposal";
import type { GitHubClient } from "@/lib/proposals/pull-requests/client";
import { type FailedCheck, failedChecks } from "@/lib/proposals/pull-requests/failed-checks";
import { headAt, heardOf } from "@/lib/proposals/pull-requests/pull-request";
import { type Remarks, readRemarks } from "@/lib/proposals/pull-requests/remarks";
import type { Pull } from "@/lib/proposals/pull-requests/replies";
import type { PullRequest } from "@/prisma/generated/client";
import { paragraphs } from "../briefs";
import { resumeLanding } from "../landing-queue";
import { type Incoming, steer } from "../steering/steer";
import { type Turn, takeTurn } from "../turn";
import { loadPullRequest, waitingProposal } from "./waiting";

type Feedback = Omit<Incoming, "subjects">;

const REPORT_CHARS = 4000;
const REMARKS_CHARS = 50_000;

function checksFeedback({ number }: Pull, failed: FailedCheck[]): Feedback {
  const quoted = paragraphs(...failed.map(({ name, report }) => clip(`${name}: ${report}`, REPORT_CHARS)));
  const feedback = `Checks failed on pull request #${number}.`;
  return { source: "build_test", severity: "request_changes", feedback, quoted };
}

/** Advice is recorded and reaches no agent, so a bot or a stranger can neither steer nor spend. */
function remarksFeedback({ number }: Pull, { author, isInsider, asksForChanges, text, paths }: Remarks): Feedback {
  const words = clip(text, REMARKS_CHARS);
  if (!isInsider) {
    const heading = `${author} wrote on pull request #${number}. Only the repository's own people can steer.`;
    return { source: "reviewer", severity: "advisory", feedback: heading, quoted: words };
  }
  const feedback = paragraphs(`${author} wrote on pull request #${number}:`, words);
  return { source: "human", severity: asksForChanges ? "request_changes" : "advisory", feedback, paths };
}

async function signal(turn: Turn, feedback: Feedback): Promise<void> {
  await steer(turn, { ...feedback, subjects: [await loadUnit(turn.tx, turn.goal.rootId)] });
}

/** The keys are stored in the transaction that acts on them, so that each is acted on exactly once. */
function once({ goalId }: PullRequest, keys: string[], act: (turn: Turn) => Promise<void>): Promise<void> {
  return takeTurn(goalId, undefined, async (turn) => {
    const heard = JSON.stringify([...heardOf(await loadPullRequest(turn.tx, goalId)), ...keys]);
    await turn.tx.pullRequest.update({ where: { goalId }, data: { heard, activeAt: new Date() } });
    await act(turn);
  });
}

async function hearReviews(client: GitHubClient, row: PullRequest, pull: Pull): Promise<void> {
  const found = await readRemarks(client, pull.number, heardOf(row));
  if (found.length > 0) {
    const keys = found.flatMap((remarks) => remarks.keys);
    await once(row, keys, async (turn) => {
      for (const remarks of found) {
        await signal(turn, remarksFeedback(pull, remarks));
      }
    });
  }
}

/** An agent answers only for a commit that Reins pushed. */
async function hearChecks(client: GitHubClient, row: PullRequest, pull: Pull): Promise<void> {
  const head = headAt(row, pull.head.sha);
  const key = `checks:${pull.head.sha}`;
  const failed = head && !heardOf(row).has(key) ? await failedChecks(client, pull.head.sha) : [];
  if (head && failed.length > 0) {
    const { commit } = await loadProposal(db(), head.proposalId);
    await once(row, [key], (turn) => signal(turn, { ...checksFeedback(pull, failed), commit }));
  }
}

/** In the queue the proposal meets the target's newer work, and the conflict gets its ways forward. */
async function hearConflict(row: PullRequest, pull: Pull): Promise<void> {
  const key = `conflict:${pull.head.sha}`;
  if (pull.mergeable === false && pull.head.sha === row.published && !heardOf(row).has(key)) {
    await once(row, [key], async (turn) => {
      const proposal = await waitingProposal(turn.tx, await loadPullRequest(turn.tx, row.goalId));
      if (proposal) {
        await resumeLanding(turn, await loadUnit(turn.tx, proposal.unitId), proposal);
      }
    });
  }
}

/** Acts on what is new on an open pull request. Checks come first, since a review would make their failure stale. */
export async function hear(client: GitHubClient, row: PullRequest, pull: Pull): Promise<void> {
  try {
    await hearChecks(client, row, pull);
  } finally {
    // A token that may not read checks still brings in the reviews.
    await hearReviews(client, row, pull);
    await hearConflict(row, pull);
  }
}
