import { EventEmitter } from "node:events";
import type { Notice } from "@/lib/base/events";
import { singleton } from "../singleton";

const bus = singleton("bus", () => new EventEmitter<{ notice: [Notice] }>().setMaxListeners(0));

export function publish(notice: Notice): void {
  bus.emit("notice", notice);
}

/** Returns the function that ends the subscription. */
export function subscribe(listener: (notice: Notice) => void): () => void {
  bus.on("notice", listener);
  return () => bus.off("notice", listener);
}
