import { expect, test } from "vitest";
import { pollDelay } from "./polling";

test.each([
  [0, 0, 3],
  [60, 0, 30],
  [86_400, 0, 120],
  [0, 3, 24],
  [0, 5000, 900],
])("after %i idle seconds and %i failures, the next poll is in %i seconds", (idle, failures, seconds) => {
  expect(pollDelay(idle * 1000, failures)).toBe(seconds * 1000);
});
