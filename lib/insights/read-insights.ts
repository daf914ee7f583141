import { definition } from "@/lib/agents/definition";
import { shortHash } from "@/lib/base/hashes";
import { ledgers, spendOf } from "@/lib/models/budget/ledgers";
import { db } from "@/lib/platform/db/connection";
import { fromJson } from "@/lib/platform/db/stored";
import { readCaps, showSpend } from "./caps";
import type { Author } from "./facts";
import { dayOf, periodOf } from "./period";
import type { Grouping, Insights, InsightsQuery } from "./schema";
import { totalsOf } from "./stored-totals";
import { Tally } from "./tally";
import { authorKey, type Totals } from "./totals";

/** Runs outlive their agent, and an outside agent chooses its own model. */
async function modelOf({ agentId, revision }: Author): Promise<string> {
  const row = await db().agentRevision.findUnique({
    where: { agentId_hash: { agentId, hash: revision } },
    select: { definition: true },
  });
  if (!row) {
    return "Removed agents";
  }
  const { llm } = fromJson(definition, row.definition);
  return llm ? `${llm.provider}/${llm.model}` : "Outside agents";
}

const groupNames: Record<Grouping, (author: Author) => string | Promise<string>> = {
  agent: ({ agentId }) => agentId,
  revision: ({ agentId, revision }) => `${agentId}@${shortHash(revision)}`,
  model: modelOf,
};

/** Each agent's revision is named once, however many teams it was in. */
async function groupsOf(totals: Totals, by: Grouping): Promise<Map<string, Tally>> {
  const groups = new Map<string, Tally>();
  const names = new Map<string, string | Promise<string>>();
  const nameOf = (author: Author): string | Promise<string> =>
    names.getOrInsertComputed(authorKey(author), () => groupNames[by](author));
  for (const { authors, counts } of totals.teams()) {
    for (const name of new Set(await Promise.all(authors.map(nameOf)))) {
      groups.getOrInsertComputed(name, () => new Tally()).merge(counts);
    }
  }
  return groups;
}

export async function readInsights({ days, until, by }: InsightsQuery): Promise<Insights> {
  const period = periodOf(days, until);
  const totals = await totalsOf(period);
  const groups = await groupsOf(totals, by);
  const total = new Tally();
  for (const { counts } of totals.teams()) {
    total.merge(counts);
  }

  const spend = await spendOf(db(), period.days.map(ledgers.instanceDay));
  return {
    by,
    total: total.figures(),
    groups: [...groups]
      .map(([name, tally]) => ({ name, ...tally.figures() }))
      .sort((a, b) => b.runs - a.runs || a.name.localeCompare(b.name)),
    days: period.days.map((date) => {
      const day = dayOf(date);
      return { day, ...totals.on(day).verdicts(), ...showSpend(spend.get(ledgers.instanceDay(date))) };
    }),
    caps: await readCaps(new Date()),
  };
}
