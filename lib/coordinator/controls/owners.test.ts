import { expect, test } from "vitest";
import { stringify } from "yaml";
import { createActor } from "@/lib/testing/database";
import {
  addProject,
  createAgent,
  latestProposal,
  named,
  reins,
  reinsAs,
  settled,
  startGoal,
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

test("a goal's owner can cancel it with no member role, and another reviewer cannot", async () => {
  const owner = await createActor("member");
  const agent = await createAgent(writes({}));
  const { id } = await reinsAs(owner).goals.create({ title: "T", objective: "O", agent_id: agent.id });
  const other = reinsAs(await createActor("reviewer"));
  await expect(other.goals.cancel({ id })).rejects.toMatchObject(forbidden("member or admin"));
  expect((await reinsAs({ ...owner, roles: ["reviewer"] }).goals.cancel({ id })).status).toBe("cancelled");
});

test("an agent's owner can freeze it and hand it over, but not unfreeze it", async () => {
  const [first, second] = [await createActor("member"), await createActor("member")];
  const [mine, theirs] = [reinsAs(first).agents, reinsAs(second).agents];
  const id = "owned";
  await mine.save({ id, yaml: stringify({ id, llm: { provider: "p", model: "m" } }) });
  await theirs.save({ id, yaml: stringify({ id, llm: { provider: "p", model: "n" } }) });
  await expect(theirs.freeze({ id })).rejects.toMatchObject(forbidden("release_manager or admin"));
  await expect(theirs.handOver({ id, user_id: second.id })).rejects.toMatchObject(forbidden("not its owner"));
  await expect(mine.handOver({ id, user_id: (await createActor("viewer")).id })).rejects.toThrow("could not freeze");
  await mine.handOver({ id, user_id: second.id });
  await expect(mine.freeze({ id })).rejects.toMatchObject(forbidden("not its owner"));
  await theirs.freeze({ id });
  await expect(theirs.unfreeze({ id })).rejects.toMatchObject({ code: "forbidden" });
  expect(await mine.get({ id })).toMatchObject({ frozen: true, owner: { id: second.id } });
});
