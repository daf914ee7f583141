import { test } from "@playwright/test";
import { killAtRandom } from "./crashes/kill-at-random";

test("every invariant holds after eight kills at random moments of a mixed load", async () => {
  test.slow();
  await killAtRandom({ seed: 1, kills: 8 });
});
