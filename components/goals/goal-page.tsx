"use client";

import clsx from "clsx";
import dynamic from "next/dynamic";
import { type ReactNode, useMemo } from "react";
import { useFollowing } from "@/components/api/live";
import { Page } from "@/components/ui/page";
import { Query } from "@/components/ui/query";
import { useWide } from "@/components/ui/use-wide";
import { found } from "@/lib/base/errors";
import type { GoalView } from "@/lib/goals/schema";
import { FeedbackBox } from "./feedback-box";
import { GoalHeader } from "./goal-header";
import { InspectorPanel, InspectorSheet } from "./inspector/inspector";
import { Needs } from "./needs/needs";
import { Outcome } from "./outcome";
import { hasNoAgent, isUnderWay } from "./standing";
import { Timeline } from "./timeline/timeline";
import { DecisionTree, useFullWidth } from "./tree/decision-tree";
import type { Records } from "./tree/records";
import { useRecords } from "./tree/use-records";
import { UnitsProvider, useUnits } from "./units";

const PlanCard = dynamic(() => import("./needs/plan-card"), { ssr: false });

const PLANS_AT_ONCE = 3;

/** A plan's editor needs the page's width, so it stands apart from all else that waits for a person. */
function Plans({ goal }: { goal: GoalView }): ReactNode {
  const { selected } = useUnits();
  return goal.units
    .filter(({ status, kind }) => status === "in_review" && kind === "plan")
    .filter(({ id }, index) => index < PLANS_AT_ONCE || id === selected?.id)
    .map(({ id }) => <PlanCard key={id} goal={goal} unitId={id} />);
}

/** The page has no use for a draft's staffing, since its units show the same. */
function goalOf({ goal, units }: Records): GoalView {
  return {
    ...goal,
    draft: null,
    root: found(units.get(goal.root_id), "unit", goal.root_id),
    units: [...units.values()],
  };
}

function Workspace({ records }: { records: Records }): ReactNode {
  const goal = useMemo(() => goalOf(records), [records]);
  const wide = useWide("lg");
  const [isFull] = useFullWidth();
  return (
    <UnitsProvider records={records}>
      <GoalHeader goal={goal} />
      <div className="mb-6 space-y-3 empty:hidden">
        {isUnderWay(goal) ? <Plans goal={goal} /> : <Outcome goal={goal} />}
        {isUnderWay(goal) && !wide && <Needs goal={goal} />}
      </div>
      <div className="grid grid-cols-1 grid-rows-[auto_1fr] items-start gap-7 lg:grid-cols-[minmax(0,1fr)_20rem] xl:grid-cols-[minmax(0,1fr)_24.5rem]">
        <div className={clsx(isFull && "col-span-full")}>
          <DecisionTree goal={goal} />
        </div>
        <div
          className={clsx("col-start-2 row-end-3 self-stretch empty:hidden", isFull ? "row-start-2" : "row-start-1")}
        >
          {wide ? <InspectorPanel goal={goal} /> : <InspectorSheet goal={goal} />}
        </div>
        <div className="row-start-2 space-y-3">
          <Timeline goal={goal} events={records.seq} />
          {isUnderWay(goal) && !hasNoAgent(goal) && <FeedbackBox goal={goal} />}
        </div>
      </div>
    </UnitsProvider>
  );
}

export function GoalPage({ id }: { id: string }): ReactNode {
  useFollowing(id);
  return (
    <Page width="full">
      <Query of={useRecords(id)}>{(records) => <Workspace key={records.goal.id} records={records} />}</Query>
    </Page>
  );
}
