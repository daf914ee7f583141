import { z } from "zod";
import { jobKind } from "@/lib/platform/jobs/enqueue";

/** Good only while the unit is at `version`. */
export const proposeJob = jobKind("unit.propose", z.object({ unitId: z.string(), version: z.int() }));

/** Good only while the pull request is at `round`. `failures` counts the polls in a row that went wrong. */
export const followJob = jobKind(
  "pull_request.follow",
  z.object({ goalId: z.string(), round: z.int(), failures: z.int() }),
);

/** Good only while the proposal is at `version`, so a Hold or a rejection voids a countdown's job. */
export const landJob = jobKind("proposal.land", z.object({ proposalId: z.string(), version: z.int() }));
