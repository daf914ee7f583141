import { limits } from "@/lib/base/limits";
import { rememberProviderKeys } from "@/lib/models/provider";
import { closeDatabase, openDatabase } from "@/lib/platform/db/connection";
import { handle, JobRunner } from "@/lib/platform/jobs/runner";
import { singleton } from "@/lib/platform/singleton";
import { rememberProjectSecrets } from "@/lib/projects/project";
import { closeWorkspaces, reclaimWorkspaces } from "@/lib/projects/workspaces/pool";
import { prepareProofKey } from "@/lib/proofs/proof-key";
import { releaseHandlers } from "@/lib/releases/handlers";
import { regressionHandlers } from "@/lib/releases/regressions/handlers";
import { executeRun } from "@/lib/runs/execute-run";
import { executeRunJob, runChangedJob, signalRaisedJob, unitAnsweredJob } from "@/lib/runs/jobs";
import { giveUpOnSentWrites } from "@/lib/runs/writes/ledger";
import { closeIdleConnections } from "@/lib/tools/mcp/run-connections";
import { rememberServerSecrets } from "@/lib/tools/mcp/server";
import { undoHandlers } from "@/lib/undo/handlers";
import { webhookHandlers } from "@/lib/webhooks/handlers";
import { followJob, landJob, proposeJob } from "./jobs";
import { land } from "./land";
import { onUnitAnswered, propose } from "./propose";
import { follow } from "./pull-requests/follow";
import { onRunChanged, onSignalRaised } from "./run-changed";

const state = singleton<{ jobs?: JobRunner }>("runtime", () => ({}));

/** Opens the data folder and picks up every job that the last process left, however it ended. */
export async function startRuntime(): Promise<void> {
  await openDatabase();
  await prepareProofKey();
  await rememberProviderKeys();
  await rememberProjectSecrets();
  await rememberServerSecrets();
  await giveUpOnSentWrites();
  await reclaimWorkspaces();
  const jobs = new JobRunner([
    handle(executeRunJob, executeRun, limits.concurrentRuns),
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
  ]);
  await jobs.start();
  state.jobs = jobs;
}

export async function stopRuntime(): Promise<void> {
  const { jobs } = state;
  state.jobs = undefined;
  await jobs?.stop();
  await closeIdleConnections();
  await closeWorkspaces();
  await closeDatabase();
}

export function isReady(): boolean {
  return state.jobs !== undefined;
}
