/*
 * Git's smart HTTP fetch, in protocol version 0, to which every client falls back. Version 2 hands out any object in
 * the store to whoever names it, where version 0 holds a client to the commits that the refs reach.
 */
import type { Readable } from "node:stream";
import { text } from "node:stream/consumers";
import { ReinsError } from "@/lib/base/errors";
import { limits } from "@/lib/base/limits";
import { singleton } from "@/lib/base/singleton";
import { git, startGit } from "@/lib/platform/git/run-git";
import { log } from "@/lib/platform/log";
import { openView, type View } from "./view";

const GREETING = "001e# service=git-upload-pack\n0000";

const fetches = singleton("git.fetches", () => ({ open: 0 }));

/** Git checks that a wanted commit is within reach, but lets any tree or blob through. */
async function refuseLooseWants(store: string, request: Buffer): Promise<void> {
  const wants = [...request.toString("latin1").matchAll(/want ([0-9a-f]{40,64})/gi)].map(([, id]) => `${id}\n`);
  const types = await git(["cat-file", "--batch-check=%(objecttype)"], { gitDir: store, input: wants.join("") });
  if (types.split("\n").some((type) => type !== "commit" && type !== "")) {
    throw new ReinsError("forbidden", "Only the commits of the listed refs can be fetched. See git ls-remote.");
  }
}

/** Output is read only as fast as the client takes it, and git ends when the client leaves or the time is up. */
async function uploadPack(view: View, flags: string[], input: Buffer, left: AbortSignal): Promise<Readable> {
  if (fetches.open >= limits.gitFetches) {
    throw new ReinsError("rate_limited", `Reins is serving its limit of ${limits.gitFetches} fetches. Try again soon.`);
  }
  fetches.open += 1;
  const { gitDir, env, close } = await openView(view).catch((error: unknown) => {
    fetches.open -= 1;
    throw error;
  });
  const child = startGit(["upload-pack", "--stateless-rpc", "--strict", ...flags, gitDir], { env, input });
  // Unread output would keep the child from closing.
  const stop = (): void => {
    child.stdout.destroy();
    child.kill();
  };
  const deadline = setTimeout(stop, left.aborted ? 0 : limits.gitNetworkMs);
  left.addEventListener("abort", stop);
  const said = text(child.stderr).catch(String);
  child.on("error", (error) => log().error({ err: error }, "Git could not be started for a fetch."));
  child.on("close", async (exitCode) => {
    clearTimeout(deadline);
    fetches.open -= 1;
    log().debug({ exitCode, said: await said }, "A fetch ended.");
    await close().catch((error: unknown) => log().warn({ err: error }, "A fetch's folder could not be removed."));
  });
  return child.stdout;
}

function answer(kind: "advertisement" | "result", output: Readable, greeting?: string): Response {
  const chunks = output[Symbol.asyncIterator]();
  const body = new ReadableStream<Uint8Array>({
    start: (stream) => (greeting ? stream.enqueue(Buffer.from(greeting)) : undefined),
    async pull(stream) {
      const { done, value } = await chunks.next();
      return done ? stream.close() : stream.enqueue(value);
    },
    cancel: () => void output.destroy(),
  });
  const headers = { "content-type": `application/x-git-upload-pack-${kind}`, "x-accel-buffering": "no" };
  return new Response(body, { headers });
}

export async function advertiseRefs(view: View, left: AbortSignal): Promise<Response> {
  return answer("advertisement", await uploadPack(view, ["--advertise-refs"], Buffer.alloc(0), left), GREETING);
}

export async function sendPack(view: View, request: Buffer, left: AbortSignal): Promise<Response> {
  await refuseLooseWants(view.store, request);
  return answer("result", await uploadPack(view, [], request, left));
}
