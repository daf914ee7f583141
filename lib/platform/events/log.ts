import { type EventBody, type EventView, eventBody, type Notice } from "@/lib/base/events";
import { singleton } from "@/lib/base/singleton";
import type { Event } from "@/prisma/generated/client";
import { db } from "../db/connection";
import { addToRows, insertRows } from "../db/rows";
import { type Outbox, post, type Tx } from "../db/transact";
import { maskedJson } from "../masking";
import { announce } from "./announce";
import { publish } from "./bus";

/** Who caused an event, and through which interface. */
export type Origin = { id: string; via: string };

/** A stream is a goal's id, the id of a run outside any goal, an `agentStream`, or `INSTANCE`. */
export type Place = {
  stream: string;
  unitId?: string | null;
  by?: Origin | undefined;
  /** The interface, for the act of someone who is not signed in. It puts the event in the audit. */
  via?: string;
};

export const INSTANCE = "instance";

/** The history of an agent's releases and freezes. */
export function agentStream(agentId: string): string {
  return `agent:${agentId}`;
}

type Entry = Omit<Event, "seq" | "createdAt">;

function byStream(entries: Entry[]): Map<string, Entry[]> {
  return Map.groupBy(entries, ({ stream }) => stream);
}

function noticesOf(entries: Entry[]): Notice[] {
  return [...byStream(entries)].map(([stream, group]) => ({
    kind: "appended",
    stream,
    types: [...new Set(group.map((entry) => entry.type))],
  }));
}

const events: Outbox<Entry> = {
  name: "Events",
  async write(tx, entries) {
    const createdAt = new Date();
    const groups = byStream(entries);
    const added = [...groups].map(([id, group]) => ({ id, seq: group.length }));
    const rows = (await addToRows(tx, "Stream", ["id"], added)).flatMap(({ id, seq }) =>
      (groups.get(id) ?? []).map((entry, index, { length }) => ({
        ...entry,
        seq: seq - length + index + 1,
        createdAt,
      })),
    );
    await insertRows(tx, "Event", rows);
  },
  committed(entries) {
    for (const notice of noticesOf(entries)) {
      publish(notice);
    }
  },
  toPeers: (entries) => noticesOf(entries).map((notice) => ({ kind: "notice", notice })),
};

const credited = singleton("credited-origins", () => new WeakSet<Origin>());

/** Whether an event has been appended with this very object as its origin. */
export function isCredited(origin: Origin): boolean {
  return credited.has(origin);
}

export function append(tx: Tx, { stream, unitId = null, by, via = by?.via }: Place, { type, data }: EventBody): void {
  const entry = { stream, type, unitId, actorId: by?.id ?? null, via: via ?? null, data: maskedJson(data) };
  if (by) {
    credited.add(by);
  }
  post(tx, events, entry);
  announce(tx, entry);
}

export function recordChange(tx: Tx, by: Origin, data: Extract<EventBody, { type: "record.changed" }>["data"]): void {
  append(tx, { stream: INSTANCE, by }, { type: "record.changed", data });
}

/** Sequence numbers within a stream have no gaps, so the last one seen is all that a reader needs to catch up. */
export async function readEvents(stream: string, afterSeq: number, take: number): Promise<EventView[]> {
  const rows = await db().event.findMany({ where: { stream, seq: { gt: afterSeq } }, orderBy: { seq: "asc" }, take });
  const actorIds = [...new Set(rows.flatMap((row) => row.actorId ?? []))];
  const actors = await db().user.findMany({ where: { id: { in: actorIds } }, select: { id: true, name: true } });
  return rows.map((row) => ({
    seq: row.seq,
    unit_id: row.unitId,
    actor: actors.find((actor) => actor.id === row.actorId) ?? null,
    via: row.via,
    created_at: row.createdAt.toISOString(),
    ...eventBody.parse({ type: row.type, data: JSON.parse(row.data) }),
  }));
}
