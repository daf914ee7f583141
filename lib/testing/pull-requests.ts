import { afterEach, beforeEach, expect } from "vitest";
import { newId } from "@/lib/base/ids";
import { pollNow } from "@/lib/coordinator/pull-requests/polling";
import { db } from "@/lib/platform/db/connection";
import { transact } from "@/lib/platform/db/transact";
import { queueSettled } from "@/lib/platform/jobs/runner";
import type { ProposalView } from "@/lib/proposals/schema";
import { GitHubServer } from "./github-server";
import type { MergeMethod } from "./github-server/hosted-repository";
import { createAgent, named, reins, type Script, startGoal, type TestAgent, until, writes } from "./runtime";

type Authored = ProposalView & { agent: TestAgent };

/** Both are new for each test. */
export let github: GitHubServer;
export let project_id: string;

/** Gives each test a project that delivers by pull request. It goes after `withRuntime`. */
export function withGitHub(): void {
  beforeEach(async () => {
    github = await GitHubServer.start();
    project_id = (await reins.projects.create({ id: newId("project"), ...github.project })).id;
  });
  afterEach(async () => {
    expect(await db().job.findMany({ where: { attempts: { gt: 0 } } })).toEqual([]);
    await transact((tx) => tx.pullRequest.updateMany({ data: { ended: true } }));
    await github.stop();
  });
}

/** Writes a.txt anew for each message. */
export function reviser(): Script {
  let revision = 0;
  return writes(() => ({ "a.txt": `revision ${++revision}\n` }));
}

export function read({ id }: { id: string }): Promise<ProposalView> {
  return reins.proposals.get({ id });
}

export async function statusOf({ goal_id }: ProposalView): Promise<string> {
  return (await reins.goals.get({ id: goal_id })).status;
}

export function filesOnMain(): string[] {
  return github.repository.bare.git("ls-tree", "--name-only", "main").split("\n");
}

export function branchOf({ goal_id }: ProposalView): string {
  return `reins/${goal_id}`;
}

export function untilProposal(proposal: ProposalView, holds: (now: ProposalView) => unknown): Promise<ProposalView> {
  return until(async () => {
    const current = await read(proposal);
    return Boolean(holds(current)) && current;
  });
}

export function pendingOf(goal_id: string): Promise<ProposalView> {
  return until(async () => (await reins.proposals.list({ goal_id, status: "pending" })).items[0]);
}

export async function approveNext(goalId: string): Promise<ProposalView> {
  return reins.proposals.approve(named(await pendingOf(goalId)));
}

export async function approved(script: Script = reviser(), goal: object = {}): Promise<Authored> {
  const agent = await createAgent(script);
  return { agent, ...(await approveNext(await startGoal({ project_id, agent_id: agent.id, ...goal }))) };
}

export async function published<Known extends ProposalView>(proposal: Known): Promise<Known> {
  return { ...proposal, ...(await untilProposal(proposal, ({ waiting_on }) => waiting_on?.includes("is open"))) };
}

export async function opened(script?: Script, goal?: object): Promise<Authored> {
  return published(await approved(script, goal));
}

export async function poll({ goal_id }: ProposalView): Promise<void> {
  await transact((tx) => pollNow(tx, goal_id));
  await queueSettled(`pull-request:${goal_id}`);
}

/** Returns the commit that the merge made. */
export async function merged(proposal: ProposalView, method: MergeMethod): Promise<string> {
  const commit = github.merge(Number(proposal.pull_request?.number), method);
  await poll(proposal);
  return commit;
}
