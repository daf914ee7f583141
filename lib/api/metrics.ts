import { Counter, collectDefaultMetrics, Gauge, Registry } from "prom-client";
import { requirePermission } from "@/lib/access/actor";
import { singleton } from "@/lib/base/singleton";
import { goalStates } from "@/lib/goals/states";
import { readInbox } from "@/lib/inbox/read-inbox";
import { inboxKind } from "@/lib/inbox/schema";
import { ledgers, spendOf } from "@/lib/models/budget/ledgers";
import { db } from "@/lib/platform/db/connection";
import { queueDepth } from "@/lib/platform/jobs/depth";
import { undecided } from "@/lib/proposals/states";
import { runStates } from "@/lib/runs/states";
import { Verification } from "@/prisma/generated/enums";
import { adapter } from "./adapter";
import { errorBody } from "./errors";

/*
 * Each figure is read from the database at the time of the scrape, so it is the same from every process and a restart
 * resets nothing. Only open records and running totals are read, so history adds nothing to the cost.
 */

type Level = { name: string; help: string; label: string; read(): Promise<[string, number][]> };

async function countEach<Value extends string>(
  values: Value[],
  count: (value: Value) => Promise<number>,
): Promise<[string, number][]> {
  return Promise.all(values.map(async (value): Promise<[string, number]> => [value, await count(value)]));
}

async function spend(): Promise<[string, number][]> {
  const periods = { day: ledgers.instanceDay(new Date()), month: ledgers.instanceMonth(new Date()) };
  const spends = await spendOf(db(), Object.values(periods));
  return Object.entries(periods).map(([period, ledger]) => [period, spends.get(ledger)?.countedUsd ?? 0]);
}

async function inbox(): Promise<[string, number][]> {
  const items = await readInbox();
  return inboxKind.options.map((kind) => [kind, items.filter((item) => item.kind === kind).length]);
}

const levels: Level[] = [
  {
    name: "reins_goals",
    help: "Goals that have not ended",
    label: "status",
    read: () => countEach(goalStates.open, (status) => db().goal.count({ where: { status } })),
  },
  {
    name: "reins_runs",
    help: "Runs that have not ended",
    label: "status",
    read: () => countEach(runStates.open, (status) => db().run.count({ where: { status } })),
  },
  {
    name: "reins_proposals",
    help: "Proposals that have neither landed nor been turned down",
    label: "status",
    read: () => countEach(undecided, (status) => db().proposal.count({ where: { status } })),
  },
  { name: "reins_inbox_items", help: "What waits for a person", label: "kind", read: inbox },
  {
    name: "reins_jobs",
    help: "Background jobs, where due includes those under way",
    label: "state",
    read: async () => Object.entries(await queueDepth()),
  },
  {
    name: "reins_spent_usd",
    help: "What counts against the instance's caps, in this UTC day and month",
    label: "period",
    read: spend,
  },
];

function createRegistry(): Registry {
  const registry = new Registry();
  const registers = [registry];
  collectDefaultMetrics({ register: registry });
  for (const { name, help, label, read } of levels) {
    new Gauge({
      ...{ name, help, registers, labelNames: [label] },
      async collect() {
        for (const [value, count] of await read()) {
          this.set({ [label]: value }, count);
        }
      },
    });
  }
  new Counter({
    name: "reins_runs_finished_total",
    help: "Real runs that ended, and were not cancelled",
    labelNames: ["agent", "verification"],
    registers,
    async collect() {
      const tallies = await db().tally.findMany();
      this.reset();
      for (const tally of tallies) {
        for (const verification of Object.values(Verification)) {
          this.inc({ agent: tally.agentId, verification }, tally[verification]);
        }
      }
    },
  });
  return registry;
}

export const handleMetrics = adapter(async ({ actor }) => {
  requirePermission(actor, "read");
  const registry = singleton("metrics", createRegistry);
  return new Response(await registry.metrics(), { headers: { "content-type": registry.contentType } });
}, errorBody);
