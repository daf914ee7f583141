import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import { dataPath } from "@/lib/platform/config";
import { quiet, reins, settled, withRuntime } from "@/lib/testing/runtime";
import { postANotice } from "./stories/post-a-notice";

withRuntime();

test("the sample posts to its own MCP server once that is allowed, and takes the server away with it", async () => {
  await reins.sample.load();
  const { id } = (await reins.goals.list({})).items.find(({ title }) => title === postANotice.goal.title);
  await reins.goals.start({ id });
  await quiet();
  const [question] = (await reins.questions.list({ goal_id: id, status: "open" })).items;
  await reins.questions.answer({ id: question.id, allow: true });
  const { status, units } = await settled(id);
  expect(status).toBe("succeeded");
  expect(units[0].output).toContain("list and ordinal.\nWhich function should the library get next?");

  await reins.sample.remove();
  expect((await reins.mcpTools.list({})).items).toEqual([]);
  expect(existsSync(dataPath("mcp", "sample-board"))).toBe(false);
});
