import { singleton } from "@/lib/base/singleton";
import { peers } from "../db/peers";
import { type Outbox, post, type Tx } from "../db/transact";

const working = singleton("interruptible-work", () => {
  const controllers = new Map<string, AbortController>();
  peers.on("message", (message) => message.kind === "interrupt" && controllers.get(message.id)?.abort());
  return controllers;
});

const interruptions: Outbox<string> = {
  name: "Interruptions",
  write: () => Promise.resolve(),
  committed(ids) {
    for (const id of ids) {
      working.get(id)?.abort();
    }
  },
  toPeers: (ids) => ids.map((id) => ({ kind: "interrupt", id })),
};

/** Stops the work under way on a record, once the transaction that made it pointless has committed. */
export function interrupt(tx: Tx, id: string): void {
  post(tx, interruptions, id);
}

/** Runs a job's work with a signal that aborts on `interrupt` or `stop`. Interrupted work counts as done. */
export async function interruptible(
  id: string,
  stop: AbortSignal,
  work: (signal: AbortSignal) => Promise<void>,
): Promise<void> {
  const controller = new AbortController();
  const onStop = (): void => controller.abort(stop.reason);
  stop.addEventListener("abort", onStop);
  working.set(id, controller);
  try {
    await work(controller.signal);
  } catch (error) {
    if (stop.aborted || !controller.signal.aborted) {
      throw error;
    }
  } finally {
    stop.removeEventListener("abort", onStop);
    working.delete(id);
  }
}
