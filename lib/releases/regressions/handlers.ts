import { handle, type JobHandler } from "@/lib/platform/jobs/runner";
import { proposalRefusedJob } from "@/lib/proposals/jobs";
import { replayEndedJob, runFailedJob } from "@/lib/runs/jobs";

export const regressionHandlers = (): JobHandler[] => [
  handle(runFailedJob, async () => {}),
  handle(replayEndedJob, async () => {}),
  handle(proposalRefusedJob, async () => {}),
];
