import { expect, it } from "vitest";
import { limits } from "@/lib/base/limits";
import { createAgent, inOrder, reins, settled, startGoal, until, withRuntime } from "@/lib/testing/runtime";

withRuntime();

it("the widest goal can be started, read, steered and cancelled", { timeout: 300_000 }, async () => {
  const first = await createAgent(inOrder({ text: "Done." }));
  const silent = await createAgent(() => new Promise(() => {}));
  const middle = Array.from({ length: limits.tasksPerGoal - 2 }, (_, index) => ({
    id: `t${index}`,
    prompt: "P",
    depends_on: ["first"],
  }));
  const tasks = [
    { id: "first", prompt: "P", agent_id: first.id },
    ...middle,
    { id: "last", prompt: "P", depends_on: middle.map(({ id }) => id) },
  ];
  const id = await startGoal({ tasks, settings: { worker_agent_id: silent.id } });
  await until(() => silent.requests().length === 4);
  const { units } = await reins.goals.get({ id });
  expect(units.at(-1).depends_on).toHaveLength(middle.length);
  await reins.goals.signal({ id, feedback: "Mind this.", unit_ids: units.slice(1).map((unit) => unit.id) });
  await reins.units.cancel({ id: units[1].id });
  await reins.goals.cancel({ id });
  expect((await settled(id)).units.filter((unit) => unit.status === "cancelled")).toHaveLength(limits.tasksPerGoal - 1);
});
