import { expect, test } from "vitest";
import { stringify } from "yaml";
import { createToken, tokenActor } from "@/lib/access/tokens";
import { createActor } from "@/lib/testing/database";
import {
  addProject,
  createAgent,
  latestProposal,
  named,
  propose,
  reins,
  reinsAs,
  settled,
  startGoal,
  verdict,
  withRuntime,
  writes,
} from "@/lib/testing/runtime";

withRuntime();

const forbidden = (words) => ({ code: "forbidden", message: expect.stringContaining(words) });

test("whoever started a goal cannot approve it by any route, and the person assigned can", async () => {
  const [starter, reviewer] = [await createActor("admin"), await createActor("reviewer")];
  const [project, agent] = [await addProject(), await createAgent(writes({ "a.txt": "a\n" }))];
  const { id } = await reins.goals.create({ title: "T", objective: "O", project_id: project.id, agent_id: agent.id });
  const mine = reinsAs(starter);
  await mine.goals.start({ id });
  const proposal = named(await latestProposal(id));
  expect((await mine.proposals.get({ id: proposal.id })).approval_refusal).toBeNull();

  await reins.projects.update({ id: project.id, settings: { require_other_approver: true } });
  const refusal = forbidden("You started this goal");
  const fork = await mine.units.fork({ id: (await settled(id)).units[0].id, constraint: "Again", from: "start" });
  await settled(id);
  await expect(mine.proposals.approve(proposal)).rejects.toMatchObject(refusal);
  await expect(mine.goals.approve({ id, proposals: [proposal] })).rejects.toMatchObject(refusal);
  await expect(mine.goals.pickWinner({ id, unit_id: fork.id })).rejects.toMatchObject(refusal);
  expect(await mine.exploration.compare({ id: fork.id })).toMatchObject({ approval_refusal: refusal.message });

  const assign = (user_id) => mine.proposals.assign({ id: proposal.id, user_id });
  await expect(assign((await createActor("member")).id)).rejects.toThrow("cannot decide on proposals");
  await expect(assign(starter.id)).rejects.toThrow("started this goal");
  const leaver = await createActor("reviewer");
  await assign(leaver.id);
  await reins.people.remove({ id: leaver.id });
  expect((await reins.proposals.get({ id: proposal.id })).assignee).toBeNull();
  await expect(assign(leaver.id)).rejects.toThrow("cannot decide on proposals");
  await assign(reviewer.id);
  expect(await mine.proposals.get({ id: proposal.id })).toMatchObject({
    assignee: { id: reviewer.id, name: reviewer.name },
    approval_refusal: refusal.message,
  });

  await reinsAs(reviewer).proposals.approve(proposal);
  await settled(id);
  await reins.people.remove({ id: reviewer.id });
  expect(await reins.proposals.get({ id: proposal.id })).toMatchObject({
    status: "applied",
    reviews: [{ author: expect.stringContaining(reviewer.name) }],
  });
  await expect(assign(null)).rejects.toMatchObject({ code: "conflict" });
});

test("whoever started a goal cannot pick a winner that changed no file", async () => {
  const [project, agent] = [await addProject({ require_other_approver: true }), await createAgent(writes({}))];
  const forks = [{ agent_id: agent.id }, { agent_id: agent.id, constraint: "Briefly" }];
  const id = await startGoal({ project_id: project.id, experiment: { strategy: "product", forks } });
  const pick = { id, unit_id: (await settled(id)).units.at(-1).id };
  await expect(reins.goals.pickWinner(pick)).rejects.toMatchObject(forbidden("You started this goal"));
  expect((await reinsAs(await createActor("reviewer")).goals.pickWinner(pick)).status).toBe("succeeded");
});

test("whoever started a goal can promote its work only if another person has approved it", async () => {
  const project = await addProject({ require_other_approver: true, target: "candidate" });
  const other = reinsAs(await createActor("admin"));
  const promote = async (client) =>
    client.branches.promote({ id: project.id, commit: (await client.branches.candidate({ id: project.id })).commit });
  const reviewer = await createAgent(() => verdict("approve"));
  const settings = { workspace_review_policy: "agent_approval", reviewer_agent_id: reviewer.id };
  await propose(project, { "a.txt": "a\n" }, { settings });
  const refusal = forbidden("needs another person to promote it");
  await expect(promote(reins)).rejects.toMatchObject(refusal);
  expect(await reins.branches.candidate({ id: project.id })).toMatchObject({ promotion_refusal: refusal.message });
  await settled((await promote(other)).goal_id);

  const proposal = await propose(project, { "b.txt": "b\n" });
  await other.proposals.approve(named(proposal));
  await settled(proposal.goal_id);
  expect((await settled((await promote(reins)).goal_id)).status).toBe("succeeded");
});

test("a revert meets the project's gate where its goal had a looser one", async () => {
  const reviewer = await createAgent(() => verdict("approve"));
  const settings = { workspace_review_policy: "agent_approval", reviewer_agent_id: reviewer.id };
  const landed = await propose(await addProject(), { "a.txt": "a\n" }, { settings });
  const { goal_id } = await reins.proposals.revert({ id: landed.id });
  expect(await settled(goal_id)).toMatchObject({
    status: "waiting",
    settings: { workspace_review_policy: "human_required" },
  });
});

test("a token with fewer roles than its person does not act as the owner", async () => {
  const owner = await createActor("member");
  const bearer = async (roles) => reinsAs(await tokenActor((await createToken(owner, { name: "T", roles })).token));
  const [readOnly, whole] = [await bearer(["viewer"]), await createToken(owner, { name: "T", roles: ["member"] })];
  const agent = await createAgent(writes({}));
  await reins.agents.handOver({ id: agent.id, user_id: owner.id });
  const { id } = await reinsAs(owner).goals.create({ title: "T", objective: "O", agent_id: agent.id });
  await expect(readOnly.goals.cancel({ id })).rejects.toMatchObject(forbidden("use a token that has it"));
  await expect(readOnly.agents.freeze({ id: agent.id })).rejects.toMatchObject(forbidden("use a token that has it"));
  await reins.people.update({ id: owner.id, roles: ["viewer"] });
  expect(await reinsAs(await tokenActor(whole.token)).agents.freeze({ id: agent.id })).toMatchObject({ frozen: true });
});

test("a goal's owner can cancel it as a viewer, and a reviewer who does not own it cannot", async () => {
  const owner = await createActor("member");
  const agent = await createAgent(writes({}));
  const { id } = await reinsAs(owner).goals.create({ title: "T", objective: "O", agent_id: agent.id });
  const other = reinsAs(await createActor("reviewer"));
  await expect(other.goals.cancel({ id })).rejects.toMatchObject(forbidden("member or admin"));
  expect((await reinsAs({ ...owner, roles: ["viewer"] }).goals.cancel({ id })).status).toBe("cancelled");
});

test("an agent's owner can freeze it and hand it over, but not unfreeze it", async () => {
  const [first, second] = [await createActor("member"), await createActor("member")];
  const [mine, theirs] = [reinsAs(first).agents, reinsAs(second).agents];
  const id = "owned";
  await mine.save({ id, yaml: stringify({ id, llm: { provider: "p", model: "m" } }) });
  await theirs.save({ id, yaml: stringify({ id, llm: { provider: "p", model: "n" } }) });
  await expect(theirs.freeze({ id })).rejects.toMatchObject(forbidden("release manager or admin"));
  await expect(theirs.handOver({ id, user_id: second.id })).rejects.toMatchObject(forbidden("not its owner"));
  await mine.handOver({ id, user_id: second.id });
  await expect(mine.freeze({ id })).rejects.toMatchObject(forbidden("not its owner"));
  await reinsAs({ ...second, roles: ["reviewer"] }).agents.freeze({ id });
  await expect(theirs.unfreeze({ id })).rejects.toMatchObject({ code: "forbidden" });
  expect(await mine.get({ id })).toMatchObject({ frozen: true, owner: { id: second.id } });
});
