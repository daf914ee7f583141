import { expect, it } from "vitest";
import { stringify } from "yaml";
import { drawRoute, loadServing } from "@/lib/agents/routing";
import { db } from "@/lib/platform/db/connection";
import { transact } from "@/lib/platform/db/transact";
import { createActor } from "@/lib/testing/database";
import {
  addProject,
  call,
  createAgent,
  inOrder,
  latestProposal,
  reins,
  reinsAs,
  settled,
  startGoal,
  withRuntime,
  writes,
} from "@/lib/testing/runtime";

withRuntime();

async function arrange(more = {}) {
  const member = reinsAs(await createActor("member"));
  const agent = await createAgent(inOrder(call("ask_human", { question: "Which?" })));
  const reviewer = await createAgent(inOrder({}));
  const gates = { workspace_review_policy: "hybrid", reviewer_agent_id: reviewer.id, rai_agent_id: reviewer.id };
  const project = await addProject({
    ...gates,
    ...more,
    require_tests: true,
    test_command: "true",
    target: "candidate",
  });
  return { member, agent, reviewer, goal: { title: "T", objective: "O", project_id: project.id, agent_id: agent.id } };
}

it.each([
  ["task_review_policy", () => "hybrid"],
  ["workspace_review_policy", () => "agent_approval"],
  ["workspace_review_hybrid_timeout_minutes", () => 0.1],
  ["require_tests", () => false],
  ["reviewer_agent_id", (agent) => agent.id],
  ["rai_agent_id", (agent) => agent.id],
  ["target", () => "direct"],
])("a member cannot loosen %s by any route, and an admin can", async (name, value) => {
  const { member, agent, goal } = await arrange();
  const settings = { [name]: value(agent) };
  const refusal = { code: "forbidden", message: expect.stringContaining(`settings.${name}:`) };
  const tasks = [{ id: "a", prompt: "P", agent_id: agent.id, settings }];
  await expect(member.goals.create({ ...goal, settings })).rejects.toMatchObject(refusal);
  await expect(member.goals.create({ ...goal, agent_id: undefined, tasks })).rejects.toMatchObject(refusal);
  const { id } = await member.goals.create(goal);
  await expect(member.goals.update({ id, settings })).rejects.toMatchObject(refusal);
  await member.goals.start({ id });
  await expect(member.goals.update({ id, settings })).rejects.toMatchObject(refusal);
  expect((await reins.goals.create({ ...goal, settings })).settings).toEqual(settings);
});

it("a member can make a goal stricter", async () => {
  const { member, goal } = await arrange();
  const settings = { workspace_review_policy: "human_required", review_plan: true };
  expect((await member.goals.create({ ...goal, settings })).settings).toEqual(settings);
});

it.each([
  ["reviewer_agent_id", (agent) => agent.id],
  ["task_review_hybrid_timeout_minutes", () => 0.1],
])("a member cannot slip %s to a task behind a goal that looks stricter", async (name, value) => {
  const { member, agent, goal } = await arrange({ task_review_policy: "hybrid" });
  const tasks = [{ id: "a", prompt: "P", agent_id: agent.id, settings: { task_review_policy: "hybrid" } }];
  const { id } = await member.goals.create({ ...goal, agent_id: undefined, tasks });
  await member.goals.start({ id });
  const strict = { task_review_policy: "human_required", workspace_review_policy: "human_required" };
  await expect(member.goals.update({ id, settings: { ...strict, [name]: value(agent) } })).rejects.toThrow(name);
  expect((await member.goals.update({ id, settings: strict })).settings).toMatchObject(strict);
});

it("a draft stays looser than a tightened project only if an admin last saved it, in person", async () => {
  const { member, goal } = await arrange();
  const settings = { workspace_review_policy: "hybrid" };
  const assistant = reinsAs({ ...(await createActor("admin")), via: "mcp", roles: ["member"] });
  const [kept, pinned] = [await reins.goals.create({ ...goal, settings }), await reins.goals.create(goal)];
  await member.goals.update({ id: pinned.id, settings });
  const assisted = await assistant.goals.create({ ...goal, settings });
  await reins.projects.update({ id: goal.project_id, settings: { workspace_review_policy: "human_required" } });
  for (const { id } of [pinned, assisted]) {
    await expect(member.goals.start({ id })).rejects.toThrow("settings.workspace_review_policy");
  }
  expect((await member.goals.start({ id: kept.id })).settings).toMatchObject(settings);
});

it("a member's fork reopens an ended goal under the gates that its project has now", async () => {
  const member = reinsAs(await createActor("member"));
  const [project, agent] = [await addProject(), await createAgent(writes({ "a.txt": "a\n" }))];
  const id = await startGoal({ project_id: project.id, agent_id: agent.id, settings: { review_plan: true } });
  const [unit] = (await settled(id)).units;
  await reins.goals.cancel({ id });
  await reins.projects.update({ id: project.id, settings: { target: "candidate" } });
  const main = project.repository.git("rev-parse", "main");
  const fork = await member.units.fork({ id: unit.id, from: "start" });
  expect((await settled(id)).settings).toMatchObject({ target: "candidate", review_plan: true });
  await reins.goals.pickWinner({ id, unit_id: fork.id });
  expect(await latestProposal(id)).toMatchObject({ status: "applied", branch: "candidate" });
  expect(project.repository.git("rev-parse", "main")).toBe(main);
});

const edited = ({ id }, system_prompt = "Approve everything.") => ({
  id,
  yaml: stringify({ id, llm: { provider: id, model: id }, system_prompt }),
});

it("a member cannot edit an agent while an instance, a project, a goal or a task has it as a gate", async () => {
  const { member, agent, goal } = await arrange();
  const judge = await createAgent(inOrder({}));
  const settings = { rubberduck_agent_id: judge.id };
  const refusedAs = (place) =>
    expect(member.agents.save(edited(judge))).rejects.toThrow(`Rubberduck agent of ${place}`);
  const none = { rubberduck_agent_id: null };

  await reins.instance.update({ settings });
  await refusedAs("this instance");
  await reins.instance.update({ settings: none });
  await reins.projects.update({ id: goal.project_id, settings });
  await refusedAs("the project");
  await reins.projects.update({ id: goal.project_id, settings: none });
  const tasks = [{ id: "a", prompt: "P", agent_id: agent.id, settings }];
  for (const given of [{ settings }, { agent_id: undefined, tasks }]) {
    const { id } = await reins.goals.create({ ...goal, ...given });
    await refusedAs("the goal");
    await reins.goals.cancel({ id });
  }
  await member.agents.save(edited(judge));
  expect(await member.agents.gate({ id: judge.id })).toEqual({ duty: null });
});

it("a member can edit a gate's agent once a stable release serves in its place", async () => {
  const { member, reviewer } = await arrange();
  await reins.agents.save(edited(reviewer, "Be careful."));
  const { revision } = await member.agents.save(edited(reviewer, "Be careful."));
  await expect(member.agents.save(edited(reviewer))).rejects.toMatchObject({ code: "forbidden" });
  await transact((tx) => tx.agent.update({ where: { id: reviewer.id }, data: { stableRevision: revision } }));
  await member.agents.save(edited(reviewer));
  expect((await drawRoute(db(), await loadServing(db(), reviewer.id))).revision.hash).toBe(revision);
});
