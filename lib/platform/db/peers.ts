import { EventEmitter } from "node:events";
import { z } from "zod";
import { notice } from "@/lib/base/events";
import { singleton } from "@/lib/base/singleton";

/** What one process tells the others that share its database. Each is a hint about rows, which hold the facts. */
export const peerMessage = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("notice"), notice }),
  z.object({ kind: z.literal("job"), id: z.string() }),
  z.object({ kind: z.literal("interrupt"), id: z.string() }),
  z.object({ kind: z.literal("settled") }),
  /** The connection was down, so any of the others may have gone unheard. */
  z.object({ kind: z.literal("missed") }),
]);

export type PeerMessage = z.infer<typeof peerMessage>;

export const peers = singleton("peers", () => new EventEmitter<{ message: [PeerMessage] }>());
