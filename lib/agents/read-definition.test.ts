import { describe, expect, test } from "vitest";
import { describeFinding } from "@/lib/base/read-document";
import { matcherFaults } from "./output-matchers";
import { readDefinition } from "./read-definition";

const AGENT = "id: digest\nllm: {provider: local, model: small}\n";

const errorsIn = (rest) => readDefinition(AGENT + rest, matcherFaults).errors.map(describeFinding);
const withChecks = (...checks) => `mission:\n  acceptance:\n${checks.map((check) => `    - ${check}\n`).join("")}`;

test("an id and a model are enough", () => {
  expect(readDefinition(AGENT)).toEqual({
    value: {
      id: "digest",
      llm: { provider: "local", model: "small", max_tokens: 8192 },
      system_prompt: "",
      max_turns: 50,
    },
    errors: [],
    warnings: [],
  });
});

test("no allowed_tools differs from an empty list", () => {
  const limitsOf = (text) => readDefinition(`${AGENT}mission: {limits: ${text}}`).value.mission.limits;
  expect(limitsOf("{}")).toEqual({});
  expect(limitsOf("{allowed_tools: []}")).toEqual({ allowed_tools: [] });
});

test("a tool of Reins's is known in any case, and an MCP tool keeps its own", () => {
  const rest =
    "tools: [Shell, crm__Find]\nmission: {limits: {allowed_tools: [SEARCH]}, acceptance: [{type: required_tool, tool: Shell}]}";
  expect(readDefinition(AGENT + rest)).toMatchObject({
    value: {
      tools: ["shell", "crm__Find"],
      mission: { limits: { allowed_tools: ["search"] }, acceptance: [{ tool: "shell" }] },
    },
    warnings: [],
  });
});

test("outside the mission, an unknown key or tool is a warning", () => {
  const { value, warnings } = readDefinition(`${AGENT}max_turn: 3\ntools: [shel]`);
  expect(value.max_turns).toBe(50);
  expect(warnings.map(describeFinding)).toEqual([
    'Line 3: Unknown key "max_turn". Did you mean "max_turns"?',
    'Line 4: tools[0]: There is no tool "shel". Did you mean "shell"?',
  ]);
});

describe("an error", () => {
  test.each([
    ["mission:\n  limit: {}", 'Line 4: mission: Unknown key "limit". Did you mean "limits"?'],
    [
      "mission:\n  limits:\n    max_cost: 1",
      'Line 5: mission.limits: Unknown key "max_cost". Did you mean "max_cost_usd"?',
    ],
    ["mission:\n  limits:\n    max_cost_usd: $0.25", "Line 5: mission.limits.max_cost_usd: Give a number with no unit"],
    [
      "mission:\n  limits:\n    max_duration: 120",
      "Line 5: mission.limits.max_duration: Give a duration with its unit",
    ],
    [
      "mission:\n  limits:\n    allowed_tools:",
      "Line 5: mission.limits.allowed_tools: Give a list of tools, or [] for none",
    ],
    [withChecks("{type: output_contain, value: a}"), 'Did you mean "output_contains"?'],
    [withChecks("{type: required_tool}"), "Line 5: mission.acceptance[0].tool: This is required"],
    [
      withChecks("{type: output_regex, value: '(?=a)'}"),
      "Line 5: mission.acceptance[0].value: This is not an RE2 pattern",
    ],
    [withChecks("{type: output_json_schema, schema: {requird: [a]}}"), 'unknown keyword: "requird"'],
    [withChecks("{id: limits.max_duration, type: max_cost, cost_usd: 1}"), "is taken"],
    [
      withChecks(...Array(2).fill("{id: a, type: max_cost, cost_usd: 1}")),
      'Line 6: mission.acceptance[1].id: The id "a" is taken',
    ],
  ])("in %j is named", (rest, message) => {
    expect(errorsIn(rest)).toEqual([expect.stringContaining(message)]);
  });

  test("names the limit of a file that is too large", () => {
    expect(errorsIn(`# ${"é".repeat(600_000)}`)).toEqual(["Line 1: Keep it within the agent file limit of 1 MB."]);
  });
});
