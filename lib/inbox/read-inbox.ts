import { clip } from "@/lib/base/text";
import { type Spend, spendOf } from "@/lib/models/budget/ledgers";
import { db } from "@/lib/platform/db/connection";
import { approversOf } from "./approvers";
import { canaryEntries } from "./entries/canaries";
import { changeEntries } from "./entries/changes";
import type { Entry } from "./entries/entry";
import { faultEntries } from "./entries/faults";
import { freezeEntries } from "./entries/freezes";
import { promotionEntries } from "./entries/promotions";
import { proposalEntries } from "./entries/proposals";
import { questionEntries } from "./entries/questions";
import { regressionEntries } from "./entries/regressions";
import { unitEntries } from "./entries/units";
import { winnerEntries } from "./entries/winners";
import { inboxKind, type Need } from "./schema";

const REASON_CHARS = 500;

const otherSources = [
  questionEntries,
  winnerEntries,
  freezeEntries,
  changeEntries,
  canaryEntries,
  promotionEntries,
  regressionEntries,
  faultEntries,
];

function costOf({ ledgers = [] }: Entry, spends: Map<string, Spend>): Need["cost_usd"] {
  const costs = ledgers.map((id) => spends.get(id)?.usd);
  if (costs.length === 0) {
    return undefined;
  }
  return costs.includes(null) ? null : costs.reduce((sum: number, usd) => sum + (usd ?? 0), 0);
}

/** Read from what is open now, so it can never disagree with the records, and history adds nothing to its cost. */
export async function readInbox(): Promise<Need[]> {
  const proposals = await proposalEntries();
  const listed = new Set(proposals.map((entry) => entry.unitId));
  const units = (await unitEntries()).filter((entry) => !listed.has(entry.id));
  const others = await Promise.all(otherSources.map((read) => read()));
  const entries: Entry[] = [...proposals, ...units, ...others.flat()];
  const rank = (entry: Entry): number => inboxKind.options.indexOf(entry.kind);
  const due = (entry: Entry): number => (entry.applyAt ?? entry.since).getTime();
  const approvers = await approversOf(entries.flatMap(({ approves }) => approves ?? []));
  const spends = await spendOf(db(), [...new Set(entries.flatMap(({ ledgers = [] }) => ledgers))]);
  return entries
    .sort((a, b) => rank(a) - rank(b) || due(a) - due(b))
    .map((entry) => {
      const { id, kind, title, url, goal_id, permission, scripted, barredIds = [] } = entry;
      return {
        ...{ id, kind, title, url, goal_id, permission, scripted },
        ...(approvers.get(entry.approves ?? "") ?? { assignee: null, barredIds }),
        reason: clip(entry.reason, REASON_CHARS),
        cost_usd: costOf(entry, spends),
        since: entry.since.toISOString(),
        apply_at: entry.applyAt?.toISOString() ?? null,
      };
    });
}
