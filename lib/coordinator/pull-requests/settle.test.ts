import { expect, test } from "vitest";
import { db } from "@/lib/platform/db/connection";
import {
  approved,
  approveNext,
  branchOf,
  filesOnMain,
  github,
  merged,
  opened,
  pendingOf,
  poll,
  project_id,
  published,
  read,
  reviser,
  statusOf,
  untilProposal,
  withGitHub,
} from "@/lib/testing/pull-requests";
import { createAgent, gated, named, reins, startGoal, until, withRuntime, writes } from "@/lib/testing/runtime";

withRuntime();
withGitHub();

async function revertByPullRequest({ id }) {
  const revert = await reins.proposals.revert({ id });
  await merged(await published(await approveNext(revert.goal_id)), "squash");
  expect((await read({ id })).status).toBe("reverted");
}

test.each(["merge", "squash", "rebase"])(
  "a %s lands it, with a person's commit, to be traced and reverted",
  async (method) => {
    const proposal = await opened();
    github.repository.push(branchOf(proposal), { "added.txt": "" });
    github.repository.push("main", { "before.txt": "1" });
    const commit = github.merge(1, method);
    github.repository.push("main", { "after.txt": "2" });
    await poll(proposal);

    expect(await read(proposal)).toMatchObject({ status: "applied", landed_commit: commit, waiting_on: null });
    expect(await statusOf(proposal)).toBe("succeeded");
    expect((await reins.proposals.trace({ commit })).proposal_id).toBe(proposal.id);
    await revertByPullRequest(proposal);
    expect(filesOnMain()).toEqual(["README.md", "after.txt", "before.txt"]);
  },
);

test.each([
  ["merge", "each"],
  ["rebase", "each"],
  ["squash", "the promotion"],
])("a promotion's %s leaves %s to be reverted", async (method, revertible) => {
  const onCandidate = async (path) =>
    untilProposal(
      await approved(writes({ [path]: path }), { settings: { target: "candidate" } }),
      ({ status }) => status === "applied",
    );
  const [first, second] = [await onCandidate("a.txt"), await onCandidate("b.txt")];
  await reins.branches.promote({ id: project_id, commit: second.landed_commit });
  const promotion = await published((await reins.branches.candidate({ id: project_id })).promotion);
  github.repository.push("main", { "theirs.txt": "" });
  await merged(promotion, method);

  expect((await reins.branches.candidate({ id: project_id })).proposals).toEqual([]);
  const landed = await read(revertible === "each" ? first : promotion);
  expect(github.repository.bare.git("rev-list", "main")).toContain(landed.landed_commit);
  const undone = (await reins.proposals.revert({ id: landed.id })).files.map(({ path }) => path);
  expect(undone).toEqual(revertible === "each" ? ["a.txt"] : ["a.txt", "b.txt"]);
});

test("a merge during a revision lands the proposal that was merged, and stops the agent", async () => {
  const [first, later] = [writes({ "a.txt": "a\n" }), gated(reviser())];
  const proposal = await opened((request) => (request.messages.length > 3 ? later.script(request) : first(request)));
  await reins.proposals.requestChanges({ ...named(proposal), notes: "Again." });
  await until(() => proposal.agent.requests().length > 2);
  const commit = await merged(proposal, "rebase");
  later.open();

  expect(await read(proposal)).toMatchObject({ status: "applied", landed_commit: commit });
  expect(await statusOf(proposal)).toBe("succeeded");
  expect((await reins.runs.list({ goal_id: proposal.goal_id })).items[0].status).toBe("cancelled");
});

test("a merge lands a team's proposal and withdraws the work that was reopened", async () => {
  const agent = await createAgent(reviser());
  const goal_id = await startGoal({ project_id, tasks: [{ id: "one", agent_id: agent.id, prompt: "Write." }] });
  await approveNext(goal_id);
  const proposal = await published(await approveNext(goal_id));
  github.review(1, { comments: ["Again."] });
  await poll(proposal);
  const revision = await pendingOf(goal_id);
  await merged(proposal, "merge");

  expect([(await read(proposal)).status, (await read(revision)).status]).toEqual(["applied", "rejected"]);
  expect(await statusOf(proposal)).toBe("succeeded");
});

test("a merge after the retry budget is spent still lands it", async () => {
  const proposal = await opened(reviser(), { settings: { max_auto_retries: 1 } });
  github.check(github.pull(1).head.sha, "unit", "timed_out");
  await poll(proposal);
  expect((await reins.goals.get({ id: proposal.goal_id })).root.status).toBe("blocked");

  await merged(proposal, "squash");
  expect([(await read(proposal)).status, await statusOf(proposal)]).toEqual(["applied", "succeeded"]);
});

test("a close rejects it", async () => {
  const proposal = await opened();
  github.pull(1).state = "closed";
  await poll(proposal);
  expect([(await read(proposal)).status, await statusOf(proposal)]).toEqual(["rejected", "cancelled"]);
});

test("rejecting or cancelling in Reins closes it", async () => {
  const [rejected, cancelled] = [await opened(), await opened()];
  await reins.proposals.reject(named(rejected));
  await reins.goals.cancel({ id: cancelled.goal_id });
  await until(async () => (await db().pullRequest.count({ where: { ended: false } })) === 0);
  expect(github.pulls.map(({ state }) => state)).toEqual(["closed", "closed"]);
});

test("a merge that came just before a rejection is recorded all the same", async () => {
  const proposal = await opened();
  const commit = github.merge(1, "merge");
  await reins.proposals.reject(named(proposal));
  expect((await untilProposal(proposal, ({ status }) => status === "applied")).landed_commit).toBe(commit);
});
