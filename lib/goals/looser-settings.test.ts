import { expect, it } from "vitest";
import { createActor } from "@/lib/testing/database";
import { addProject, call, createAgent, inOrder, reins, reinsAs, withRuntime } from "@/lib/testing/runtime";

withRuntime();

async function arrange() {
  const member = reinsAs(await createActor("member"));
  const agent = await createAgent(inOrder(call("ask_human", { question: "Which?" })));
  const reviewer = await createAgent(inOrder({}));
  const gates = { workspace_review_policy: "hybrid", reviewer_agent_id: reviewer.id, rai_agent_id: reviewer.id };
  const project = await addProject({ ...gates, require_tests: true, test_command: "true", target: "candidate" });
  return { member, agent, goal: { title: "T", objective: "O", project_id: project.id, agent_id: agent.id } };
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
