import { EventEmitter } from "node:events";
import type { Notice } from "@/lib/base/events";
import { singleton } from "@/lib/base/singleton";
import { cluster } from "../db/connection";
import { peers } from "../db/peers";
import { log } from "../log";

type Output = Extract<Notice, { kind: "output" }>;

/** Names no event, and tells every listener to read again. */
export const READ_AGAIN: Notice = { kind: "appended", stream: "", types: [] };

/** PostgreSQL passes on 8,000 bytes, and a character can take six once it is written as JSON. */
const RELAYED_CHARS = 1200;

const bus = singleton("bus", () => {
  const emitter = new EventEmitter<{ notice: [Notice] }>().setMaxListeners(0);
  peers.on("message", (message) => {
    if (message.kind === "notice" || message.kind === "missed") {
      emitter.emit("notice", message.kind === "notice" ? message.notice : READ_AGAIN);
    }
  });
  return emitter;
});

/** Reaches this process alone. Its peers hear of events from the transaction that wrote them. */
export function publish(notice: Notice): void {
  bus.emit("notice", notice);
}

/** For news that no event carries. It reaches this process's peers too, as `relayed`. */
export function broadcast(notice: Notice, relayed = notice): void {
  publish(notice);
  cluster()
    ?.tell([{ kind: "notice", notice: relayed }])
    .catch((error: unknown) => log().debug({ err: error }, "A notice could not be passed on."));
}

export function publishOutput(output: Output): void {
  broadcast(output, { ...output, text: output.text.slice(-RELAYED_CHARS).toWellFormed() });
}

/** Returns the function that ends the subscription. */
export function subscribe(listener: (notice: Notice) => void): () => void {
  // A notice follows a commit, so a listener's fault must not reach the writer or the other listeners.
  const guarded = (notice: Notice): void => {
    try {
      listener(notice);
    } catch (error) {
      log().error({ err: error }, "A listener failed.");
    }
  };
  bus.on("notice", guarded);
  return () => bus.off("notice", guarded);
}
