"use client";

import { skipToken, useQuery } from "@tanstack/react-query";
import clsx from "clsx";
import { type ReactNode, useEffect, useState } from "react";
import { api } from "@/components/api/client";
import { nameOfComparison } from "@/components/forks/names";
import { strategies } from "@/components/forks/strategies";
import { Badge } from "@/components/ui/badge";
import { Page, PageHeader } from "@/components/ui/page";
import { Query } from "@/components/ui/query";
import { ScriptedBadge } from "@/components/ui/status";
import { useUrlState } from "@/components/ui/use-url-state";
import type { Comparison, Contender } from "@/lib/goals/exploration/comparison-schema";
import { ContenderCard } from "./contender-card";
import { CoverageMatrix } from "./coverage-matrix";
import { Glance } from "./glance";
import { Outcome } from "./outcome";
import { PairDiff } from "./pair-diff";
import { PickDialog } from "./pick-dialog";

/** A wide window has room for this many cards in a row. */
const CARDS_ABREAST = 4;

function Contenders({ comparison }: { comparison: Comparison }): ReactNode {
  const [picking, setPicking] = useState<{ winner: Contender; opener: HTMLElement } | null>(null);
  useEffect(() => () => picking?.opener.focus({ preventScroll: true }), [picking]);
  return (
    <section aria-label="Forks" className="grid grid-cols-[repeat(auto-fit,minmax(min(17rem,100%),1fr))] gap-4">
      {comparison.contenders.map((contender) => (
        <ContenderCard
          key={contender.unit.id}
          contender={contender}
          hasWon={contender.unit.id === comparison.pick?.unit_id}
          refusal={comparison.approval_refusal}
          onPick={({ currentTarget }) => setPicking({ winner: contender, opener: currentTarget })}
        />
      ))}
      {/* Outside the card, so that it can still say what happened when someone else picks first. */}
      {picking && <PickDialog comparison={comparison} winner={picking.winner} onClose={() => setPicking(null)} />}
    </section>
  );
}

function Compared({ comparison, unitId }: { comparison: Comparison; unitId: string }): ReactNode {
  const { goal_id, title, strategy, scripted, contenders, coverage } = comparison;
  return (
    <>
      <PageHeader
        back={{ href: `/goals/${goal_id}`, label: "Goal" }}
        title={nameOfComparison(strategy !== null)}
        badges={
          <span className="flex flex-wrap gap-1.5">
            {strategy && <Badge>{strategies[strategy].label}</Badge>}
            {scripted && <ScriptedBadge />}
          </span>
        }
        description={title}
      />
      <div className="mb-4">
        <Outcome comparison={comparison} />
      </div>
      <div className={clsx("mb-3", contenders.length <= CARDS_ABREAST && "md:hidden")}>
        <Glance contenders={contenders} />
      </div>
      <Contenders comparison={comparison} />
      {coverage.total > 0 && <CoverageMatrix comparison={comparison} />}
      <PairDiff comparison={comparison} unitId={unitId} />
    </>
  );
}

/** With no `?unit=`, it compares the forks of the goal as a whole. */
export function ComparePage({ goalId }: { goalId: string }): ReactNode {
  const [linked] = useUrlState("unit");
  const goal = useQuery(api.goals.get.queryOptions({ input: linked ? skipToken : { id: goalId } }));
  const id = linked || goal.data?.root.id;
  const comparison = useQuery(api.exploration.compare.queryOptions({ input: id ? { id } : skipToken }));
  return (
    <Page width="full">
      <Query of={goal.error && !id ? { ...goal, data: undefined } : comparison}>
        {(loaded) => <Compared comparison={loaded} unitId={linked} />}
      </Query>
    </Page>
  );
}
