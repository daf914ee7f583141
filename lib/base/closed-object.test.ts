import { expect, test } from "vitest";
import { z } from "zod";
import { closedObject } from "./closed-object";

const budget = closedObject({ max_cost_usd: z.number().optional() });
const messageFor = (value) => budget.safeParse(value).error.issues[0].message;

test("an unknown key is refused, with the known key that it resembles", () => {
  expect(messageFor({ maxCostUsd: 1, colour: 2 })).toBe(
    'Unknown key "maxCostUsd". Did you mean "max_cost_usd"? Unknown key "colour".',
  );
});

test("many long keys make a short message that counts the rest", () => {
  const message = messageFor(Object.fromEntries(Array.from({ length: 50 }, (_, n) => [`${n}`.repeat(5000), 1])));
  expect(message).toMatch(/And 40 more\.$/);
  expect(message.length).toBeLessThan(1500);
});

test("other faults keep their own message", () => {
  expect(messageFor([])).toContain("expected object");
});
