import { loadRevision } from "@/lib/agents/revisions";
import { ledgers, type Spend, spendOf } from "@/lib/models/budget/ledgers";
import { db } from "@/lib/platform/db/connection";
import { loadInstanceSettings } from "@/lib/projects/instance-settings";
import type { Cap } from "./schema";

type Capped = Partial<Record<"max_daily_cost_usd" | "max_monthly_cost_usd", number | null | undefined>>;

type Stated = Pick<Cap, "agent_id" | "period" | "cap_usd"> & { ledger: string };

export function showSpend(spend: Spend | undefined): Pick<Cap, "spent_usd" | "counted_usd"> {
  return { spent_usd: spend?.usd ?? null, counted_usd: spend?.countedUsd ?? 0 };
}

function statedBy(agent_id: string | null, capped: Capped, now: Date): Stated[] {
  const periods = [
    ["day", capped.max_daily_cost_usd, agent_id ? ledgers.agentDay(agent_id, now) : ledgers.instanceDay(now)],
    ["month", capped.max_monthly_cost_usd, agent_id ? ledgers.agentMonth(agent_id, now) : ledgers.instanceMonth(now)],
  ] as const;
  return periods.flatMap(([period, cap_usd, ledger]) =>
    typeof cap_usd === "number" ? { agent_id, period, cap_usd, ledger } : [],
  );
}

/** A cap of nothing is full. */
function fullness({ counted_usd, cap_usd }: Cap): number {
  return cap_usd === 0 ? 1 : counted_usd / cap_usd;
}

/** The instance's caps, and those of the revision that serves for each agent. */
export async function readCaps(now: Date): Promise<Cap[]> {
  const stated = statedBy(null, await loadInstanceSettings(db()), now);
  for (const agent of await db().agent.findMany({ select: { id: true, revision: true, stableRevision: true } })) {
    const { definition } = await loadRevision(db(), agent.id, agent.stableRevision ?? agent.revision);
    stated.push(...statedBy(agent.id, definition, now));
  }
  const ledgerIds = stated.map(({ ledger }) => ledger);
  const spend = await spendOf(db(), ledgerIds);
  const caps = stated.map(({ ledger, ...cap }) => ({ ...cap, ...showSpend(spend.get(ledger)) }));
  return caps.sort((a, b) => fullness(b) - fullness(a));
}
