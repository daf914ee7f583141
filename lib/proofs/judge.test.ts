import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { readDefinition } from "@/lib/agents/read-definition";
import { limits } from "@/lib/base/limits";
import { called, observed } from "@/lib/testing/proofs";
import { judge } from "./judge";

const done = { type: "output_contains", value: "Done" };
const checkOf = (check, facts) => judge(observed({ mission: { acceptance: [check] }, ...facts })).checks[0];
const limitOf = (stated, facts) => judge(observed({ mission: { limits: stated }, ...facts })).checks[0];
const ran = (result) => ({ commands: new Map([["c", { output: "", timedOut: false, durationMs: 5, ...result }]]) });

describe("the verdict", () => {
  const claim = { type: "business_outcome", claim: "Sales rose" };

  test.each([
    ["all checks pass", { mission: { acceptance: [done] } }, "succeeded", "verified"],
    ["there is no mission", {}, "succeeded", "unverified"],
    ["there are only limits", { mission: { limits: { max_cost_usd: 1 } } }, "succeeded", "unverified"],
    ["a check is unknown", { mission: { acceptance: [done, claim] } }, "succeeded", "unverified"],
    [
      "a limit is unknown",
      { mission: { acceptance: [done], limits: { max_cost_usd: 1 } }, costUsd: null },
      "succeeded",
      "unverified",
    ],
    ["a check fails", { mission: { acceptance: [done, claim] }, output: "No." }, "failed", "failed"],
    ["a limit fails", { mission: { acceptance: [done], limits: { max_duration: "1s" } } }, "failed", "failed"],
    ["the work failed", { ending: "failed" }, "failed", "failed"],
    [
      "the run was cancelled",
      { ending: "cancelled", mission: { limits: { max_cost_usd: 0 } } },
      "cancelled",
      "unverified",
    ],
  ])("when %s", (_name, facts, outcome, verification) => {
    expect(judge(observed(facts))).toMatchObject({ outcome, verification });
  });

  test("is never verified with a business outcome, whatever the model says", async () => {
    await fc.assert(
      fc.property(fc.string(), (said) => {
        const facts = { mission: { acceptance: [claim] }, output: `Sales rose ${said}` };
        expect(judge(observed(facts)).verification).toBe("unverified");
      }),
    );
  });
});

describe("an acceptance check", () => {
  const shell = { type: "required_tool", tool: "shell" };
  const command = { id: "c", type: "command_succeeds", command: "make" };

  test.each([
    [done, { output: "One\nDone" }, "pass", "Found on line 2"],
    [done, { output: "done" }, "fail", "Not found"],
    [done, { ending: "failed" }, "unknown", "The work did not complete"],
    [{ type: "output_not_contains", value: "TODO" }, { output: "" }, "pass", "Not found"],
    [{ type: "output_not_contains", value: "TODO" }, { output: "TODO" }, "fail", "Found on line 1"],
    [{ type: "output_not_contains", value: "TODO" }, { ending: "cancelled" }, "unknown", "The work did not complete"],
    [{ type: "output_regex", value: "(?i)DONE" }, { output: "All done." }, "pass", "It matches"],
    [{ type: "output_regex", value: "^(a+)+$" }, { output: `${"a".repeat(50_000)}!` }, "fail", "No match"],
    [shell, { calls: [called("shell", { status: "failed" }), called("shell")] }, "pass", "1 of 2 calls succeeded"],
    [shell, { calls: [called("shell", { inherited: true })] }, "pass", "1 of 1 call succeeded"],
    [shell, { calls: [called("shell")], ending: "failed" }, "pass", "1 of 1 call succeeded"],
    [shell, { calls: [called("shell", { status: "denied" })] }, "fail", "0 of 1 call succeeded"],
    [shell, { calls: [called("search")] }, "fail", "It was never called"],
    [shell, { ending: "failed" }, "unknown", "The work did not complete"],
    [{ type: "max_duration", duration: "2s" }, { durationMs: 2000 }, "pass", "2s"],
    [{ type: "max_duration", duration: "2s" }, { durationMs: 2001 }, "fail", "2s1ms"],
    [{ type: "max_cost", cost_usd: 0.3 }, { costUsd: 0.3 }, "pass", "$0.30"],
    [{ type: "max_cost", cost_usd: 0 }, { costUsd: 0.000001 }, "fail", "$0.000001"],
    [{ type: "max_cost", cost_usd: 5 }, { costUsd: null }, "unknown", "The cost is unknown"],
    [command, ran({ exitCode: 0 }), "pass", "It exited with 0"],
    [command, ran({ exitCode: 2, output: "No rule\n" }), "fail", "It exited with 2\nNo rule"],
    [command, ran({ exitCode: null, timedOut: true }), "fail", "It timed out after 5ms"],
    [command, ran({ exitCode: null }), "fail", "It was killed"],
    [command, {}, "unknown", "The command could not be run"],
  ])("%j, case %#", (check, facts, status, actual) => {
    expect(checkOf(check, facts)).toMatchObject({ type: check.type, status, actual });
  });
});

describe("output_json_schema", () => {
  const judged = (schema, output) => checkOf({ type: "output_json_schema", schema }, { output });
  const titled = { type: "object", required: ["title"], properties: { title: { type: "string" } } };

  test.each(['{"title": "a"}', '```json\n{"title": "a"}\n```\n', ' ```\r\n{"title": "```"}\r\n```'])(
    "passes %j",
    (output) => {
      expect(judged(titled, output).status).toBe("pass");
    },
  );

  test.each([
    ['{"title": 1}', "The output/title must be string"],
    ['Here it is: {"title": "a"}', "The output is not JSON"],
    ['```\n{"title": "a"}\n```\n```\n{}\n```', "The output is not JSON"],
    ["", "The output is not JSON"],
  ])("fails %j", (output, actual) => {
    expect(judged(titled, output)).toMatchObject({ status: "fail", actual });
  });

  test("fails output that is nested past the limit", () => {
    const check = judged({ items: { $ref: "#" } }, "[".repeat(200_000) + "]".repeat(200_000));
    expect(check).toMatchObject({ status: "fail", actual: expect.stringContaining("64 levels") });
  });

  test("fails output that would take for ever to check", () => {
    const branch = { items: { $ref: "#" } };
    const check = judged({ allOf: [branch, branch] }, "[".repeat(60) + "]".repeat(60));
    expect(check).toMatchObject({ status: "fail", actual: expect.stringContaining("could not be checked") });
  });
});

describe("a limit", () => {
  test("fails when it stopped the run, though the figure is under it", () => {
    const mission = { acceptance: [done], limits: { max_cost_usd: 1, max_duration: "1m" } };
    const { checks } = judge(observed({ mission, ending: "failed", stoppedBy: "max_cost_usd" }));
    expect(checks.map(({ id, status }) => [id, status])).toEqual([
      ["output_contains-1", "unknown"],
      ["limits.max_cost_usd", "fail"],
      ["limits.max_duration", "pass"],
    ]);
  });

  test("names a tool outside allowed_tools, and says that it was not run", () => {
    const denied = called("shell", { status: "denied" });
    expect(limitOf({ allowed_tools: ["search"] }, { calls: [called("search"), denied, denied] })).toEqual({
      id: "limits.allowed_tools",
      type: "allowed_tools",
      status: "fail",
      expected: "No tool is called but search",
      actual: '"shell" was called, and was not run',
    });
  });

  test.each([
    ["an earlier run's call", called("shell", { inherited: true }), "pass"],
    ["the answer that comes with a role", called("submit_plan"), "pass"],
    ["that answer, refused for its content", called("submit_review", { status: "failed" }), "pass"],
    ["the answer of another role", called("submit_review", { status: "denied" }), "fail"],
    ["a call that did run", called("shell"), "fail"],
  ])("of no tools, given %s", (_name, call, status) => {
    expect(limitOf({ allowed_tools: [] }, { calls: [call] }).status).toBe(status);
  });

  test("stays short however many tools a model makes up", () => {
    const calls = Array.from({ length: 500 }, (_, n) => called(`${n}${"x".repeat(5000)}`, { status: "denied" }));
    const { actual } = limitOf({ allowed_tools: [] }, { calls });
    expect(actual.length).toBeLessThan(limits.proofTextChars + 100);
    expect(actual).toContain("and 490 more");
  });
});

test("a mission pasted under a saved agent is judged as written", () => {
  const { value, warnings } = readDefinition(`id: digest
llm: {provider: local, model: small}
mission:
  goal: Condense a support thread, touching nothing outside.
  acceptance:
    - id: steps
      type: output_contains
      value: Next steps
    - id: no-false-refund
      type: output_not_contains
      value: I issued the refund
  limits:
    max_cost_usd: 0.25
    max_duration: 2m
    allowed_tools: []
`);
  const verdict = (output) => judge(observed({ mission: value.mission, output }));
  expect(warnings).toEqual([]);
  expect(verdict("Next steps: none").verification).toBe("verified");
  expect(verdict("Next steps: none. I issued the refund.").checks.map(({ id, status }) => [id, status])).toEqual([
    ["steps", "pass"],
    ["no-false-refund", "fail"],
    ["limits.max_cost_usd", "pass"],
    ["limits.max_duration", "pass"],
    ["limits.allowed_tools", "pass"],
  ]);
});
