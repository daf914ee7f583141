import { z } from "zod";
import { jobKind } from "@/lib/platform/jobs/enqueue";

/** A check has a new expectation, to which the run that it was drawn from is now held. */
export const judgeSourceJob = jobKind("regression.judge_source", z.object({ replayId: z.string() }));
