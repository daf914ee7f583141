import { config } from "@/lib/platform/config";
import { handle, type JobHandler } from "@/lib/platform/jobs/runner";
import { releaseHandlers } from "@/lib/releases/handlers";
import { regressionHandlers } from "@/lib/releases/regressions/handlers";
import { executeRun } from "@/lib/runs/execute-run";
import { executeRunJob, runChangedJob, signalRaisedJob, unitAnsweredJob } from "@/lib/runs/jobs";
import { undoHandlers } from "@/lib/undo/handlers";
import { webhookHandlers } from "@/lib/webhooks/handlers";
import { followJob, landJob, proposeJob } from "./jobs";
import { land } from "./land";
import { onUnitAnswered, propose } from "./propose";
import { follow } from "./pull-requests/follow";
import { onRunChanged, onSignalRaised } from "./run-changed";

export function jobHandlers(): JobHandler[] {
  return [
    handle(executeRunJob, executeRun, Math.max(1, config().maxRuns)),
    handle(runChangedJob, onRunChanged),
    handle(signalRaisedJob, onSignalRaised),
    handle(unitAnsweredJob, onUnitAnswered),
    handle(proposeJob, propose),
    handle(landJob, land),
    handle(followJob, follow),
    ...releaseHandlers(),
    ...regressionHandlers(),
    ...undoHandlers(),
    ...webhookHandlers(),
  ];
}
