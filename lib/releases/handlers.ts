import { drawSettledJob } from "@/lib/agents/jobs";
import { handle, type JobHandler } from "@/lib/platform/jobs/runner";
import { releaseRunEndedJob } from "@/lib/runs/jobs";

export const releaseHandlers = (): JobHandler[] => [
  handle(drawSettledJob, async () => {}),
  handle(releaseRunEndedJob, async () => {}),
];
