import { z } from "zod";
import { announcedType } from "@/lib/base/events";
import { newId } from "@/lib/base/ids";
import type { Event } from "@/prisma/generated/client";
import type { Tx } from "../db/transact";
import { enqueue, jobKind } from "../jobs/enqueue";

const announcement = z.object({
  id: z.string(),
  type: z.string(),
  at: z.iso.datetime(),
  goalId: z.string().nullable(),
  unitId: z.string().nullable(),
  data: z.string(),
});

export type Announcement = z.infer<typeof announcement>;

export const announceJob = jobKind("event.announce", announcement);

const announced = new Set<string>(announcedType.options);

/** In the event's own transaction, so a crash can neither lose an announcement nor make one of what never happened. */
export function announce(
  tx: Tx,
  { stream, type, unitId, data }: Pick<Event, "stream" | "type" | "unitId" | "data">,
): void {
  const goalId = stream.startsWith("goal_") ? stream : null;
  // A goal can have thousands of runs, and speaks for them.
  if (announced.has(type) && !(goalId && type === "run.status")) {
    enqueue(tx, announceJob, { id: newId("msg"), type, at: new Date().toISOString(), goalId, unitId, data });
  }
}
