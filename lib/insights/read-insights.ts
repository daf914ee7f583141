import { definition } from "@/lib/agents/definition";
import { shortHash } from "@/lib/base/hashes";
import { ledgers, spendOf } from "@/lib/models/budget/ledgers";
import { db } from "@/lib/platform/db/connection";
import { fromJson } from "@/lib/platform/db/stored";
import { readCaps, showSpend } from "./caps";
import { type Author, proposalFindings, questionFindings, runFindings } from "./facts";
import { dayOf, periodOf } from "./period";
import type { Grouping, Insights, InsightsQuery } from "./schema";
import { Tally } from "./tally";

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

function kept<Value>(map: Map<string, Value>, key: string, make: () => Value): Value {
  const value = map.get(key) ?? make();
  map.set(key, value);
  return value;
}

export async function readInsights({ days, until, by }: InsightsQuery): Promise<Insights> {
  const period = periodOf(days, until);
  const total = new Tally();
  const [groups, daily] = [new Map<string, Tally>(), new Map<string, Tally>()];
  const tallyOf = (tallies: Map<string, Tally>, key: string): Tally => kept(tallies, key, () => new Tally());
  const names = new Map<string, string | Promise<string>>();
  const nameOf = (author: Author): string | Promise<string> =>
    kept(names, `${author.agentId}@${author.revision}`, () => groupNames[by](author));

  for (const findings of [runFindings, proposalFindings, questionFindings]) {
    for await (const { fact, at, authors } of findings(period)) {
      total.add(fact);
      tallyOf(daily, dayOf(at)).add(fact);
      for (const name of new Set(await Promise.all(authors.map(nameOf)))) {
        tallyOf(groups, name).add(fact);
      }
    }
  }

  const spend = await spendOf(db(), period.days.map(ledgers.instanceDay));
  return {
    by,
    total: total.figures(),
    groups: [...groups]
      .map(([name, tally]) => ({ name, ...tally.figures() }))
      .sort((a, b) => b.runs - a.runs || a.name.localeCompare(b.name)),
    days: period.days.map((date) => {
      const { acceptance, first_pass } = tallyOf(daily, dayOf(date)).figures();
      return { day: dayOf(date), acceptance, first_pass, ...showSpend(spend.get(ledgers.instanceDay(date))) };
    }),
    caps: await readCaps(new Date()),
  };
}
