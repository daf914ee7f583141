import { drawSettledJob } from "@/lib/agents/jobs";
import { handle, type JobHandler } from "@/lib/platform/jobs/runner";
import { releaseRunEndedJob } from "@/lib/runs/jobs";
import { onDrawSettled, onDrawsOverdue } from "./canary/count-draws";
import { drawsOverdueJob } from "./jobs";
import { onReleaseRunEnded } from "./release-runs";

export const releaseHandlers = (): JobHandler[] => [
  handle(drawSettledJob, onDrawSettled),
  handle(drawsOverdueJob, onDrawsOverdue),
  handle(releaseRunEndedJob, onReleaseRunEnded),
];
