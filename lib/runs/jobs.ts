import { z } from "zod";
import { raisedSignal } from "@/lib/base/steering";
import { jobKind } from "@/lib/platform/jobs/enqueue";
import { RUN_JOB } from "@/lib/platform/jobs/hand-out";

/** Where the run stood when it stopped for its provider, and for how long and how often it has waited there. */
const providerWait = z.object({ version: z.int(), replies: z.int(), since: z.number(), count: z.int() });

export type ProviderWait = z.infer<typeof providerWait>;

export const executeRunJob = jobKind(RUN_JOB, z.object({ runId: z.string(), wait: providerWait.optional() }));

/** A goal's run has ended, begun to wait for a person, or stopped waiting. */
export const runChangedJob = jobKind("run.changed", z.object({ runId: z.string() }));

export const signalRaisedJob = jobKind(
  "run.signal",
  z.object({ signalId: z.string(), runId: z.string(), signal: raisedSignal }),
);

/** A question that no run asked has its answer. */
export const unitAnsweredJob = jobKind("unit.answered", z.object({ unitId: z.string() }));

const ofRun = z.object({ runId: z.string() });

/** A run that was neither a simulation nor a replay has failed. */
export const runFailedJob = jobKind("run.failed", ofRun);

export const releaseRunEndedJob = jobKind("release.run_ended", ofRun);

export const replayEndedJob = jobKind("replay.ended", ofRun);
