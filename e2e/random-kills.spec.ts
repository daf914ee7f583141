import { test } from "@playwright/test";
import { killAtRandom } from "./crashes/kill-at-random";

test("every invariant holds after ten kills at random moments of a mixed load", () =>
  killAtRandom({ seed: 1, kills: 10 }));
