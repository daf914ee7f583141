import { Readable } from "node:stream";
import { ReinsError } from "@/lib/base/errors";
import { git, tryGit } from "@/lib/platform/git/run-git";
import { storeOf } from "@/lib/projects/store";
import { leaseRefs } from "@/lib/runs/remote/exchange-files";
import { leasedRun } from "@/lib/runs/remote/lease-token";
import type { Run } from "@/prisma/generated/client";
import { openView, type View } from "./view";

/** A view has none of the store's refs, so collecting garbage there would take the store's objects for garbage. */
const SETTINGS = ["receive.autogc=false", "gc.auto=0", "maintenance.auto=false", "core.fsync=committed"];

const GREETING = "001f# service=git-receive-pack\n0000";

/** A worker sees its run's base and newest checkpoint, and nothing else. */
export async function leaseView(token: string, projectId: string): Promise<View & { run: Run }> {
  const run = await leasedRun(token);
  if (run.projectId !== projectId || !run.baseCommit || !run.headCommit) {
    throw new ReinsError("forbidden", "This lease is for another project.");
  }
  const refs = new Map([
    [leaseRefs.base, run.baseCommit],
    [leaseRefs.head, run.headCommit],
  ]);
  return { store: storeOf(projectId), head: leaseRefs.base, refs, run };
}

/** The push can change only the view's refs. All that reaches the store is its objects, and one new ref to keep them. */
export async function receiveCheckpoint(view: View & { run: Run }, request: Request): Promise<Response> {
  if (view.run.status !== "running") {
    throw new ReinsError("forbidden", "Only a run that is under way takes a checkpoint.");
  }
  const isOpening = request.method === "GET";
  const { gitDir, env, close } = await openView(view);
  try {
    const settings = SETTINGS.flatMap((setting) => ["-c", setting]);
    const flags = ["--stateless-rpc", ...(isOpening ? ["--advertise-refs"] : [])];
    const input = request.body ? Readable.from(request.body) : undefined;
    const { stdout } = await tryGit([...settings, "receive-pack", ...flags, gitDir], {
      env,
      input,
      signal: request.signal,
    });
    const pushed = await git(["for-each-ref", "--format=%(objectname)", leaseRefs.checkpoint], { gitDir, env });
    if (pushed !== "") {
      await keep(view, pushed);
    }
    const type = `application/x-git-receive-pack-${isOpening ? "advertisement" : "result"}`;
    const body = Buffer.concat([Buffer.from(isOpening ? GREETING : ""), stdout]);
    return new Response(body, { headers: { "content-type": type } });
  } finally {
    await close();
  }
}

/** The ref is named after its commit, so it is only ever created. It counts once a step of the run adopts that commit. */
async function keep({ store, run }: View & { run: Run }, commit: string): Promise<void> {
  await git(["update-ref", `refs/reins/leases/${run.id}/${commit}`, commit], { gitDir: store });
}
