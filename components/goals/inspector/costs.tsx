"use client";

import { useInfiniteQuery, useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { api } from "@/components/api/client";
import { paged } from "@/components/api/paging";
import { Fact, Facts } from "@/components/ui/facts";
import { Duration, Money } from "@/components/ui/figures";
import { List, Row } from "@/components/ui/list";
import { PagedQuery } from "@/components/ui/query";
import { Status } from "@/components/ui/status";
import { spellDuration } from "@/lib/base/durations";
import { formatUsd } from "@/lib/base/money";
import type { UnitView } from "@/lib/goals/schema";
import type { RunView } from "@/lib/runs/schema";
import { unitsUnder } from "../tree/nodes";
import { useUnits } from "../units";
import type { Inspected } from "./inspected";
import { Part } from "./part";

const ROLES: Record<RunView["role"], string> = {
  worker: "Work",
  planner: "Planning",
  reviewer: "Review",
  rai: "Safety review",
  rubberduck: "Critique",
};

/** One unknown cost makes the sum unknown. */
function totalOf(units: UnitView[]): number | null {
  return units.some(({ spent_usd }) => spent_usd === null)
    ? null
    : units.reduce((sum, { spent_usd }) => sum + (spent_usd ?? 0), 0);
}

function RunRow({ run }: { run: RunView }): ReactNode {
  return (
    <Row
      href={`/runs/${run.id}`}
      leading={<Status of="run" value={run.status} as="icon" />}
      title={`${ROLES[run.role]} by ${run.agent_id}`}
      detail={
        <>
          {run.tokens.toLocaleString("en-US")} tokens · <Duration ms={run.duration_ms} />
        </>
      }
      meta={<Money usd={run.cost_usd} />}
    />
  );
}

export function Costs({ node: { unit } }: Inspected): ReactNode {
  const { tree } = useUnits();
  const family = unitsUnder(tree.byId.get(unit.id) ?? tree.top);
  const runs = useInfiniteQuery(api.runs.list.infiniteOptions(paged({ unit_id: unit.id })));
  const budget = useQuery(api.units.get.queryOptions({ input: { id: unit.id } })).data?.budget;
  const { max_cost_usd = null, max_duration_ms = null } = budget ?? {};
  return (
    <>
      <Facts>
        <Fact label="Own cost">
          <Money usd={unit.spent_usd} />
          {max_cost_usd !== null && <span className="text-muted"> of {formatUsd(max_cost_usd)}</span>}
        </Fact>
        {family.length > 1 && (
          <Fact label="With all under it">
            <Money usd={totalOf(family)} />
          </Fact>
        )}
        {max_duration_ms !== null && <Fact label="Time limit">{spellDuration(max_duration_ms)}</Fact>}
      </Facts>
      <Part title="Runs, newest first">
        <PagedQuery of={runs} empty={<p>It has had no run of its own.</p>}>
          {(items) => (
            <List label="Runs">
              {items.map((run) => (
                <RunRow key={run.id} run={run} />
              ))}
            </List>
          )}
        </PagedQuery>
      </Part>
    </>
  );
}
