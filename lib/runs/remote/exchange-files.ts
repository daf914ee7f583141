/*
 * A worker's git store is only a cache. It fetches a run's files before it claims the run, and pushes each checkpoint
 * before a step names it, so the keeper's store holds every commit that a row does.
 */
import { cluster, db } from "@/lib/platform/db/connection";
import { Outage, outlastingOutages } from "@/lib/platform/db/outage";
import { tryGit } from "@/lib/platform/git/run-git";
import { inTurn } from "@/lib/platform/turns";
import { ensureStore, storeOf } from "@/lib/projects/store";
import type { Run } from "@/prisma/generated/client";
import { LeaseLost } from "../move-run";
import { leaseToken } from "./lease-token";
import { serverAddress } from "./server-address";

export const leaseRefs = { base: "refs/lease/base", head: "refs/lease/head", checkpoint: "refs/lease/checkpoint" };

const STALLED_S = 60;

/** A connection can break while a server still answers at that address, as behind a load balancer. */
const TRIES = 3;

export async function fetchRunFiles(run: Run, signal: AbortSignal): Promise<void> {
  const { projectId, baseCommit } = run;
  if (cluster()?.role === "worker" && projectId && baseCommit) {
    await inTurn(`fetch:${storeOf(projectId)}`, async () => {
      await ensureStore(projectId, baseCommit);
      const flags = ["--update-shallow", "--no-tags", "--no-write-fetch-head", "--no-auto-gc"];
      await exchange(run, ["fetch", ...flags], "+refs/lease/*:refs/reins/fetched/*", signal);
    });
  }
}

export async function pushCheckpoint(run: Run, commit: string, signal: AbortSignal): Promise<void> {
  if (cluster()?.role === "worker") {
    await outlastingOutages(() => exchange(run, ["push"], `${commit}:${leaseRefs.checkpoint}`, signal), signal);
  }
}

async function exchange(run: Run, command: string[], refspec: string, signal: AbortSignal): Promise<void> {
  const projectId = run.projectId ?? "";
  const env = {
    GIT_CONFIG_COUNT: "1",
    GIT_CONFIG_KEY_0: "http.extraHeader",
    GIT_CONFIG_VALUE_0: `Authorization: Bearer ${leaseToken(run)}`,
    GIT_HTTP_LOW_SPEED_LIMIT: "1",
    GIT_HTTP_LOW_SPEED_TIME: String(STALLED_S),
  };
  const remote = `${await serverAddress()}/api/git/${projectId}.git`;
  const options = { gitDir: storeOf(projectId), env, signal };
  for (let tries = 1; ; tries += 1) {
    const { exitCode, stderr } = await tryGit([...command, "--quiet", remote, refspec], options);
    if (exitCode === 0) {
      return;
    }
    if ((await db().run.count({ where: { id: run.id, version: run.version } })) === 0) {
      throw new LeaseLost(`Run ${run.id} has changed.`);
    }
    await serverAddress();
    const message = `The run's files could not be exchanged with the server. Git said: ${stderr}`;
    if (/error: (429|50[234])/.test(stderr)) {
      throw new Outage(message);
    }
    if (tries === TRIES) {
      throw new Error(message);
    }
  }
}
