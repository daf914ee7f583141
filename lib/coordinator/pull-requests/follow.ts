import { ReinsError, refusalIn } from "@/lib/base/errors";
import { singleton } from "@/lib/base/singleton";
import { loadGoal } from "@/lib/goals/goal";
import { loadUnit } from "@/lib/goals/units";
import { db } from "@/lib/platform/db/connection";
import { transact } from "@/lib/platform/db/transact";
import { log } from "@/lib/platform/log";
import { loadProject, type Project } from "@/lib/projects/project";
import { evidenceOf } from "@/lib/proposals/proposal";
import { type Answers, GitHubClient } from "@/lib/proposals/pull-requests/client";
import { describeProposal } from "@/lib/proposals/pull-requests/describe";
import { locateMerge } from "@/lib/proposals/pull-requests/locate-merge";
import { headsOf, homeOf } from "@/lib/proposals/pull-requests/pull-request";
import { closePull, findPull, openOrUpdate } from "@/lib/proposals/pull-requests/pulls";
import { pushHead } from "@/lib/proposals/pull-requests/push-head";
import type { Pull } from "@/lib/proposals/pull-requests/replies";
import type { Goal, PullRequest } from "@/prisma/generated/client";
import { recordLanding } from "../record-landing";
import { takeTurn } from "../turn";
import { hear } from "./hear";
import { pollDelay, schedulePoll } from "./polling";
import { linkTo, recordClose, recordMerge, stopFollowing } from "./settle";
import { loadPullRequest, openRoot, showWait, waitingProposal } from "./waiting";

/*
 * One job does all that a goal's pull request needs of GitHub. Each poll looks first, and then does whatever would
 * bring GitHub and Reins to agree, so a poll that is cut short anywhere is made good by the next.
 */

type Poll = { goalId: string; round: number; failures: number };
type Following = { goal: Goal; project: Project; row: PullRequest; client: GitHubClient; isWanted: boolean };

/** An ended goal has nowhere to show trouble, so after this many tries to close its pull request the job fails. */
const CLOSING_TRIES = 10;

const answers = singleton("pull-requests.answers", () => new Map<string, Answers>());

export async function follow({ goalId, round, failures }: Poll, stop: AbortSignal): Promise<void> {
  const row = await db().pullRequest.findUnique({ where: { goalId } });
  if (row?.round !== round || row.ended) {
    return;
  }
  const goal = await loadGoal(db(), goalId);
  const project = await loadProject(db(), goal.projectId ?? "");
  const isWanted = (await openRoot(db(), goal)) !== null;
  const client = clientFor(project, row, stop);
  const trouble = await (client ? poll({ goal, project, row, client, isWanted }) : loseTouch(row, isWanted)).then(
    () => null,
    refusalIn,
  );
  if (trouble !== null) {
    log().warn({ goal: goalId, trouble }, "A pull request could not be followed.");
    if (!isWanted && failures >= CLOSING_TRIES) {
      throw new Error(`The pull request of "${goal.title}" could not be closed. ${trouble}`);
    }
  }
  await takeTurn(goalId, undefined, async (turn) => {
    const current = await loadPullRequest(turn.tx, goalId);
    if (current.ended) {
      answers.delete(goalId);
    } else if (current.round === round) {
      const inARow = trouble === null ? 0 : failures + 1;
      const due = Date.now() + pollDelay(Date.now() - current.activeAt.getTime(), inARow);
      await showWait(turn, trouble);
      await schedulePoll(turn.tx, goalId, new Date(Math.max(due, client?.pausedUntil ?? 0)), inARow);
    }
  });
}

function clientFor({ github }: Project, row: PullRequest, stop: AbortSignal): GitHubClient | null {
  const known = answers.get(row.goalId) ?? new Map();
  answers.set(row.goalId, known);
  return github && (row.number === null || homeOf(github) === row.home) ? new GitHubClient(github, stop, known) : null;
}

async function loseTouch({ goalId, home }: PullRequest, isWanted: boolean): Promise<void> {
  if (isWanted) {
    throw new ReinsError(
      "conflict",
      `The project no longer has a token for ${home}. Restore its GitHub settings, or reject the proposal.`,
    );
  }
  await takeTurn(goalId, undefined, stopFollowing);
}

async function poll(following: Following): Promise<void> {
  const { goal, project, row, client, isWanted } = following;
  const found = await findPull(client, row);
  const pull = found?.state === "open" && !isWanted ? await closePull(client, found) : found;
  if (pull?.merged) {
    const head = await locateMerge(project, row, pull, client.signal);
    return takeTurn(goal.id, undefined, (turn) => recordMerge(turn, pull, head));
  }
  if (pull?.state === "closed") {
    return takeTurn(goal.id, undefined, (turn) => recordClose(turn, pull));
  }
  if (!isWanted) {
    return takeTurn(goal.id, undefined, stopFollowing);
  }
  try {
    await (pull && hear(client, row, pull));
  } finally {
    await publish(following, pull);
  }
}

/** Puts the newest head on the pull request, if its proposal still waits for that. */
async function publish({ goal, project, row, client }: Following, found: Pull | null): Promise<void> {
  const proposal = await waitingProposal(db(), row);
  const { placement } = headsOf(row)[0];
  if (!proposal || (row.published === placement.commit && proposal.pullRequest !== null)) {
    return;
  }
  if (placement.commit === placement.on) {
    return landNothing(goal);
  }
  await pushHead(project, row, client.signal);
  const text = { ...describeProposal(proposal, goal.issueUrl), base: project.targetBranch };
  const pull = await openOrUpdate(client, goal.id, found, text);
  const receipt = { home: homeOf(client.github), number: pull.number, published: placement.commit };
  await transact(async (tx) => {
    await tx.pullRequest.update({ where: { goalId: goal.id }, data: { ...receipt, activeAt: new Date() } });
    await tx.proposal.update({ where: { id: proposal.id }, data: { pullRequest: linkTo(pull) } });
  });
}

/** The target holds the change already, and it did not come by this pull request. */
function landNothing({ id }: Goal): Promise<void> {
  return takeTurn(id, undefined, async (turn) => {
    const row = await loadPullRequest(turn.tx, id);
    const proposal = await waitingProposal(turn.tx, row);
    const { placement } = headsOf(row)[0];
    if (proposal && placement.commit === placement.on) {
      const landing = { kind: "ready", placement, evidence: evidenceOf(proposal) } as const;
      await recordLanding(turn, await loadUnit(turn.tx, proposal.unitId), proposal, landing);
    }
  });
}
