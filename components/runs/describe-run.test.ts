import { expect, it } from "vitest";
import { titleOf, verdictOf } from "./describe-run";

it.each([
  ["# Fix it\n\nSoon.", "goal_1", "Fix it"],
  ["Review this.\n\n# Your task: Add docs\n\nAll of them.", "goal_1", "Add docs"],
  ["\nSum this up:\n# Minutes", null, "Sum this up:"],
])("names a run from %j", (input, goal_id, title) => {
  expect(titleOf({ input, goal_id })).toBe(title);
});

it.each([
  [{}, "Verified", "ok"],
  [{ simulation: true }, "Verified in simulation", "unsure"],
  [{ scripted: true }, "Verified on a script", "unsure"],
  [{ signature_valid: false }, "Bad signature", "danger"],
  [{ verification: "unverified" }, "Unverified", "unsure"],
  [{ verification: "unverified", outcome: "cancelled" }, "Cancelled", "neutral"],
  [{ verification: "failed", outcome: "failed", simulation: true }, "Failed", "danger"],
])("shows a proof with %j as %s", (changes, label, tone) => {
  const real = { signature_valid: true, outcome: "succeeded", verification: "verified" };
  expect(verdictOf({ ...real, ...changes })).toMatchObject({ label, tone });
});
