import { describe, expect, it } from "vitest";
import { decide, sumUp } from "./decide";

const usual = {
  source: "reviewer",
  severity: "request_changes",
  standing: "stopped",
  stale: false,
  ownSignal: false,
  reset: null,
  boundReached: false,
  sameFailureAgain: false,
  attempts: 1,
  maxAttempts: 10,
  planSteers: null,
};

describe("decide", () => {
  it.each([
    [{}, "steered_in_place", "revise"],
    [{ standing: "listening" }, "steered_in_place", "note"],
    [{ severity: "advisory", attempts: 10 }, "advisory_noted", "none"],
    [{ stale: true }, "proceeded", "none"],
    [{ source: "rai", severity: "blocking" }, "proceeded", "none"],
    [{ source: "agent", ownSignal: true, standing: "listening" }, "proceeded", "none"],
    [{ reset: "executor_failed" }, "fresh_dispatch", "restart"],
    [{ reset: "context_lost" }, "fresh_dispatch", "restart"],
    [{ sameFailureAgain: true }, "fresh_dispatch", "restart"],
    [{ boundReached: true }, "proceeded", "escalate"],
    [{ maxAttempts: 1 }, "proceeded", "escalate"],
    [{ maxAttempts: 1, reset: "executor_failed" }, "proceeded", "escalate"],
    [{ attempts: 9 }, "steered_in_place", "revise"],
    [{ attempts: 3, planSteers: 5 }, "steered_in_place", "revise"],
    [{ attempts: 4, planSteers: 0 }, "proceeded", "escalate"],
    [{ planSteers: 6 }, "proceeded", "escalate"],
    [{ planSteers: 6, standing: "listening" }, "proceeded", "none"],
    [{ source: "human", attempts: 10, planSteers: 6, standing: "blocked" }, "steered_in_place", "revise"],
    [{ source: "human", reset: "asked", standing: "listening" }, "fresh_dispatch", "restart"],
  ])("%j is %s", (given, decision, effect) => {
    expect(decide({ ...usual, ...given })).toMatchObject({
      decision,
      effect,
      rationale: expect.stringMatching(/\w\.$/),
    });
  });
});

describe("sumUp", () => {
  it("gives the loudest decision, and each unit's reason", () => {
    const rulings = [
      { key: "a", ruling: decide({ ...usual, maxAttempts: 1 }) },
      { key: "b", ruling: decide(usual) },
    ];
    expect(sumUp(rulings)).toEqual({
      decision: "steered_in_place",
      rationale: expect.stringMatching(/^a: The retry budget .* b: The same agent/),
    });
  });
});
