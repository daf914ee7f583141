import { EventEmitter } from "node:events";
import type { Notice } from "@/lib/base/events";
import { log } from "../log";
import { singleton } from "../singleton";

const bus = singleton("bus", () => new EventEmitter<{ notice: [Notice] }>().setMaxListeners(0));

export function publish(notice: Notice): void {
  bus.emit("notice", notice);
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
