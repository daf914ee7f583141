import { expect, test } from "vitest";
import { matcherFaults } from "./output-matchers";
import { readDefinition } from "./read-definition";
import { starterIds, starterYaml } from "./starters";

const llm = { provider: "local", model: "4.10: #latest" };
const read = (starter) => readDefinition(starterYaml(starter, "007", llm), matcherFaults);

test.each(starterIds)("the %s reads without a remark, and has a mission", (starter) => {
  const { value, errors, warnings } = read(starter);
  expect([...errors, ...warnings]).toEqual([]);
  expect(value).toMatchObject({ id: "007", llm });
  expect(value.mission.goal).toMatch(/\w/);
});

test.each(["planner", "reviewer"])("the %s has no tool that edits a file", (starter) => {
  expect(read(starter).value.tools.filter((tool) => ["write_file", "edit_file"].includes(tool))).toEqual([]);
});
