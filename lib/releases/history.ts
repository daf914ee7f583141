import type { EventView } from "@/lib/base/events";
import type { Page, PageQuery } from "@/lib/base/pages";
import { db } from "@/lib/platform/db/connection";
import type { Tx } from "@/lib/platform/db/transact";
import { agentStream, append, type Origin, readEvents } from "@/lib/platform/events/log";
import type { Release } from "@/prisma/generated/client";
import type { HistoryItem } from "./schema";
import { releaseName } from "./states";

type Wording = (name: string, percent: number | null) => string;

/** Each follows the name of whoever acted. */
const wordings = {
  snapshot: (name) => `took the snapshot ${name}`,
  simulation_started: (name) => `started a simulation of ${name}`,
  candidate_run_started: (name) => `started a candidate run of ${name}`,
  candidate_run_accepted: (name) => `accepted a candidate run of ${name}`,
  canary_started: (name, percent) => `made ${name} the canary, at ${percent}%`,
  canary_started_by_judgement: (name, percent) => `made ${name} the canary, at ${percent}%, on their own judgement`,
  share_changed: (name, percent) => `set the share of ${name} to ${percent}%`,
  auto_promote_on: (name) => `turned on automatic promotion for ${name}`,
  auto_promote_off: (name) => `turned off automatic promotion for ${name}`,
  evidence_restarted: (name) => `began the evidence for ${name} again, since stable changed`,
  promotion_advised: (name) => `advised promoting ${name}`,
  promoted: (name) => `promoted ${name}`,
  promoted_by_judgement: (name) => `promoted ${name} on their own judgement`,
  rolled_back: (name) => `rolled back ${name}`,
  restored: (name) => `made ${name} stable again`,
  alert_dismissed: (name) => `dismissed the alert about ${name}`,
} satisfies Record<string, Wording>;

type Act = { by?: Origin | undefined; percent?: number; reason?: string | null | undefined };

export function recordAct(tx: Tx, release: Release, action: keyof typeof wordings, act: Act = {}): void {
  const { id, agentId, stage } = release;
  const { by, percent = null, reason = null } = act;
  const data = { agent_id: agentId, release_id: id, action, stage, traffic_percent: percent, reason };
  append(tx, { stream: agentStream(agentId), by }, { type: "release.changed", data });
}

export function describeAct(act: { action: string; traffic_percent: number | null }, name: string): string {
  const wording = new Map<string, Wording>(Object.entries(wordings)).get(act.action);
  return wording?.(name, act.traffic_percent) ?? act.action;
}

/** Newest first. The cursor is the number of the next event to show. */
export async function readHistory(agentId: string, { cursor, limit }: PageQuery): Promise<Page<HistoryItem>> {
  const stream = agentStream(agentId);
  const latest = (await db().stream.findUnique({ where: { id: stream } }))?.seq ?? 0;
  const last = Math.min(Number(cursor ?? latest), latest);
  const after = Math.max(last - limit, 0);
  const events = await readEvents(stream, after, last - after);
  const ids = events.flatMap((event) => (event.type === "release.changed" ? event.data.release_id : []));
  const releases = await db().release.findMany({ where: { id: { in: ids } }, select: { id: true, number: true } });
  const names = new Map(releases.map((release) => [release.id, releaseName(release)]));
  return {
    items: events.toReversed().flatMap((event) => showEvent(event, names) ?? []),
    next_cursor: after > 0 ? String(after) : null,
  };
}

function showEvent(event: EventView, names: Map<string, string>): HistoryItem | null {
  const common = { seq: event.seq, actor: event.actor?.name ?? null, created_at: event.created_at };
  if (event.type === "agent.frozen") {
    const { frozen, reason } = event.data;
    const text = frozen ? "froze the agent" : "unfroze the agent";
    return { ...common, action: frozen ? "frozen" : "unfrozen", release_id: null, text, reason };
  }
  if (event.type !== "release.changed") {
    return null;
  }
  const { action, release_id, reason } = event.data;
  const text = describeAct(event.data, names.get(release_id) ?? release_id);
  return { ...common, action, release_id, text, reason };
}
