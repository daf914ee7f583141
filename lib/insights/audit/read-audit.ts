import { ReinsError } from "@/lib/base/errors";
import { eventBody } from "@/lib/base/events";
import { type Page, toPage } from "@/lib/base/pages";
import { db } from "@/lib/platform/db/connection";
import { releaseName } from "@/lib/releases/states";
import type { Event, Prisma } from "@/prisma/generated/client";
import { describeAction } from "./describe-action";
import type { AuditEntry, AuditQuery } from "./schema";

/** An entry's id is its place in the order: its time, its stream and its number there. */
const ENTRY_ID = /^(\d{1,15})\.(.+)\.(\d{1,9})$/;

function entryId({ createdAt, stream, seq }: Event): string {
  return `${createdAt.getTime()}.${stream}.${seq}`;
}

function olderThan(cursor: string): Prisma.EventWhereInput {
  const [, ms, stream, seq] = ENTRY_ID.exec(cursor) ?? [];
  if (stream === undefined) {
    throw new ReinsError("invalid_input", "cursor: Give the next_cursor of the page before, or leave this out.");
  }
  const at = new Date(Number(ms));
  // The bound outside the OR is what lets an index start at the cursor.
  return {
    createdAt: { lte: at },
    OR: [{ createdAt: { lt: at } }, { stream: { lt: stream } }, { stream, seq: { lt: Number(seq) } }],
  };
}

function findEvents({ actor_id, via, kind, goal_id, since, before, cursor, limit }: AuditQuery): Promise<Event[]> {
  const createdAt = { gte: since && new Date(since), lt: before && new Date(before) };
  const filter = { actorId: actor_id, via, type: kind, stream: goal_id, createdAt };
  return db().event.findMany({
    // Stated just as the indexes state it, or no database would use them.
    where: { via: { not: null }, AND: [cursor ? olderThan(cursor) : {}, filter] },
    orderBy: [{ createdAt: "desc" }, { stream: "desc" }, { seq: "desc" }],
    take: limit + 1,
  });
}

function among(ids: (string | null)[]): { id: { in: string[] } } {
  return { id: { in: [...new Set(ids.filter((id) => id !== null))] } };
}

function keyed<Row extends { id: string }>(rows: Row[]): Map<string | null, Row> {
  return new Map(rows.map((row) => [row.id, row]));
}

function pageOfStream({ stream, unitId }: Event): string | null {
  if (stream.startsWith("goal_")) {
    return unitId === null ? `/goals/${stream}` : `/goals/${stream}?unit=${unitId}`;
  }
  return stream.startsWith("run_") ? `/runs/${stream}` : null;
}

/** Newest first. */
export async function readAudit(query: AuditQuery): Promise<Page<AuditEntry>> {
  const rows = (await findEvents(query)).map((event) => {
    const body = eventBody.parse({ type: event.type, data: JSON.parse(event.data) });
    const releaseId = body.type === "release.changed" ? body.data.release_id : null;
    const runId = body.type === "run.status" ? body.data.run_id : null;
    return { ...event, id: entryId(event), body, releaseId, runId };
  });
  const where = (key: "actorId" | "stream" | "unitId" | "releaseId" | "runId"): ReturnType<typeof among> =>
    among(rows.map((row) => row[key]));
  const titled = { id: true, title: true } as const;
  const [actors, goals, units, releases, runs] = await Promise.all([
    db()
      .user.findMany({ where: where("actorId"), select: { id: true, name: true, email: true } })
      .then(keyed),
    db()
      .goal.findMany({ where: where("stream"), select: titled })
      .then(keyed),
    db()
      .unit.findMany({ where: where("unitId"), select: titled })
      .then(keyed),
    db()
      .release.findMany({ where: where("releaseId"), select: { id: true, number: true } })
      .then(keyed),
    db()
      .run.findMany({ where: where("runId"), select: { id: true, agentId: true } })
      .then(keyed),
  ]);
  const page = toPage(rows, query, (row) => {
    const release = releases.get(row.releaseId);
    const { action, detail, url } = describeAction(row.body, {
      url: pageOfStream(row),
      task: units.get(row.unitId)?.title,
      release: release && releaseName(release),
      agent: runs.get(row.runId)?.agentId,
    });
    return {
      id: row.id,
      created_at: row.createdAt.toISOString(),
      actor: actors.get(row.actorId) ?? null,
      via: row.via ?? "",
      kind: row.type,
      action,
      detail: detail || null,
      goal: goals.get(row.stream) ?? null,
      url,
      data: row.body.data,
    };
  });
  return { ...page, next_cursor: page.next_cursor && (page.items.at(-1)?.id ?? null) };
}
