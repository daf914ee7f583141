import { type EventBody, eventBody } from "@/lib/base/events";
import type { Reader } from "../db/connection";

/** `mentioning` is an id in the event's data. */
export type Subject = { stream: string; unitId?: string; mentioning?: string };

/** A race is recent, so this much of a stream's end is all that is searched. */
const RECENT_EVENTS = 10_000;

const DECISIONS: EventBody["type"][] = [
  "unit.status",
  "plan.accepted",
  "steering.received",
  "winner.picked",
  "proposal.status",
  "change.status",
  "release.changed",
  "record.changed",
];

/** The newest decision about something, and who made it. With `byPerson`, what Reins did by itself is passed over. */
export async function lastAct(
  reader: Reader,
  { stream, unitId, mentioning }: Subject,
  { byPerson }: { byPerson: boolean },
): Promise<{ name: string; event: EventBody } | null> {
  const latest = (await reader.stream.findUnique({ where: { id: stream } }))?.seq ?? 0;
  const row = await reader.event.findFirst({
    where: {
      stream,
      seq: { gt: latest - RECENT_EVENTS },
      type: { in: DECISIONS },
      unitId,
      actorId: byPerson ? { not: null } : undefined,
      data: { contains: mentioning },
    },
    orderBy: { seq: "desc" },
  });
  const person = row?.actorId ? await reader.user.findUnique({ where: { id: row.actorId } }) : null;
  return (
    row && { name: person?.name ?? "Reins", event: eventBody.parse({ type: row.type, data: JSON.parse(row.data) }) }
  );
}

function deedOf(event: EventBody): string {
  switch (event.type) {
    case "plan.accepted":
      return "started its plan";
    case "steering.received":
      return "sent it back to work";
    case "winner.picked":
      return "picked it";
    case "record.changed":
      return `${event.data.action} it`;
    default:
      return "status" in event.data ? `set it to ${event.data.status}` : "changed it";
  }
}

/** A sentence to end a refusal with, which tells the second of two people what the first did. Empty if nobody has acted. */
export async function whoActed(reader: Reader, subject: Subject): Promise<string> {
  const act = await lastAct(reader, subject, { byPerson: true });
  return act ? ` The last person to act on it was ${act.name}, who ${deedOf(act.event)}.` : "";
}
