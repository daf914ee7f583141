import { setTimeout as sleep } from "node:timers/promises";
import { rememberGrantedSecrets } from "@/lib/agents/harnesses/grants";
import { singleton } from "@/lib/base/singleton";
import { rememberProviderKeys } from "@/lib/models/provider";
import { checkIdentity } from "@/lib/platform/cluster/identity";
import type { Member } from "@/lib/platform/cluster/member";
import { closeDatabase, cluster, openDatabase } from "@/lib/platform/db/connection";
import { type PeerMessage, peers } from "@/lib/platform/db/peers";
import type { ProcessRole } from "@/lib/platform/db/store";
import { type JobHandler, JobRunner } from "@/lib/platform/jobs/runner";
import { log } from "@/lib/platform/log";
import { rememberProjectSecrets } from "@/lib/projects/project";
import { closeWorkspaces, reclaimWorkspaces } from "@/lib/projects/workspaces/pool";
import { prepareProofKey } from "@/lib/proofs/proof-key";
import { draining } from "@/lib/runs/draining";
import { tidyHomes } from "@/lib/runs/harnesses/outside/homes";
import { serverAddress } from "@/lib/runs/remote/server-address";
import { giveUpOnSentWrites } from "@/lib/runs/writes/ledger";
import { closeIdleConnections } from "@/lib/tools/mcp/run-connections";
import { rememberServerSecrets } from "@/lib/tools/mcp/server";
import { rememberResourceSecrets } from "@/lib/undo/resource";
import { jobHandlers } from "./handlers";
import { keepHouse } from "./housekeeping";

/** Work for the keeper from a folder that comes after this one. `keep` ends soon after `stop` aborts, and never rejects. */
export type Duty = { handlers: JobHandler[]; keep(stop: AbortSignal): Promise<void> };

export type RuntimeOptions = { role?: ProcessRole; leaseLost?: () => void; duties?: Duty[] };

const state = singleton<{ jobs?: JobRunner; member?: Member; keeping?: Promise<unknown> }>("runtime", () => {
  peers.on("message", learnNewSecrets);
  return {};
});

/** Opens the data folder and picks up every job that the last process left, however it ended. */
export async function startRuntime({
  role = "server",
  leaseLost = () => {},
  duties = [],
}: RuntimeOptions = {}): Promise<void> {
  await openDatabase(role);
  try {
    await takeUpWork(role, leaseLost, duties);
  } catch (error) {
    await stopRuntime();
    throw error;
  }
}

async function takeUpWork(role: ProcessRole, leaseLost: () => void, duties: Duty[]): Promise<void> {
  const shared = cluster();
  if (shared) {
    await checkIdentity(role);
  }
  await prepareProofKey();
  await rememberSecrets();
  draining.now = false;
  const jobs = new JobRunner([...jobHandlers(), ...duties.flatMap(({ handlers }) => handlers)]);
  if (shared) {
    const { Member } = await import("@/lib/platform/cluster/member");
    state.member = new Member(shared, { jobs, leaseLost, takeOver: () => takeOver(role, jobs, duties) });
    await state.member.join();
  } else {
    await takeOver(role, jobs, duties);
  }
  state.jobs = jobs;
}

async function takeOver(role: ProcessRole, jobs: JobRunner, duties: Duty[]): Promise<void> {
  await reclaimWorkspaces();
  await tidyHomes();
  if (role === "worker") {
    await serverAddress();
  } else {
    await giveUpOnSentWrites();
    await jobs.start();
    void keepHouse(jobs.stopping);
    state.keeping = Promise.all(duties.map(({ keep }) => keep(jobs.stopping)));
  }
}

async function rememberSecrets(): Promise<void> {
  await rememberProviderKeys();
  await rememberProjectSecrets();
  await rememberResourceSecrets();
  await rememberServerSecrets();
  await rememberGrantedSecrets();
}

/** A secret that was entered through another process must be masked here too. */
function learnNewSecrets(message: PeerMessage): void {
  // A backup hears the peers too, on a database that it opens for itself.
  if (!cluster()) {
    return;
  }
  const notice = message.kind === "notice" ? message.notice : null;
  if (message.kind === "missed" || (notice?.kind === "appended" && notice.types.includes("record.changed"))) {
    rememberSecrets().catch((error: unknown) => log().warn({ err: error }, "The stored secrets could not be read."));
  }
}

/** In a cluster, runs get `graceMs` to reach the end of their step, and are handed back from there. */
export async function stopRuntime(graceMs = 0): Promise<void> {
  const { jobs, member } = state;
  Object.assign(state, { jobs: undefined, member: undefined });
  draining.now = graceMs > 0;
  const runsEnded = member?.stopTakingRuns();
  await Promise.race([runsEnded, sleep(graceMs, undefined, { ref: false })]);
  await jobs?.stop();
  await state.keeping;
  await runsEnded;
  await member?.leave();
  await closeIdleConnections();
  await closeWorkspaces();
  await closeDatabase();
}

export function isReady(): boolean {
  return state.jobs !== undefined;
}
