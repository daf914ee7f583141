"use client";

import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { api } from "@/components/api/client";
import { Page } from "@/components/ui/page";
import { Query } from "@/components/ui/query";
import type { GoalView } from "@/lib/goals/schema";
import { FeedbackBox } from "./feedback-box";
import { GoalHeader } from "./goal-header";
import { UnitMap } from "./graph/unit-map";
import { Inspector } from "./inspector";
import { Needs } from "./needs/needs";
import { Outcome } from "./outcome";
import { hasNoAgent, isUnderWay } from "./standing";
import { Timeline } from "./timeline/timeline";
import { UnitsProvider } from "./units";

function Workspace({ goal }: { goal: GoalView }): ReactNode {
  const hasTasks = goal.units.some((unit) => unit.parent_id !== null);
  return (
    <UnitsProvider goal={goal}>
      <GoalHeader goal={goal} />
      <div className="mb-8 space-y-3 empty:hidden">
        {isUnderWay(goal) ? <Needs goal={goal} /> : <Outcome goal={goal} />}
      </div>
      <div className="grid grid-cols-1 items-start gap-8 xl:grid-cols-[minmax(0,1fr)_20rem]">
        <div className="flex flex-col gap-8 max-xl:contents">
          {hasTasks && <UnitMap goal={goal} />}
          <div className="order-1 space-y-3">
            <Timeline goal={goal} />
            {isUnderWay(goal) && !hasNoAgent(goal) && <FeedbackBox goal={goal} />}
          </div>
        </div>
        <Inspector goal={goal} />
      </div>
    </UnitsProvider>
  );
}

export function GoalPage({ id }: { id: string }): ReactNode {
  const goal = useQuery(api.goals.get.queryOptions({ input: { id } }));
  return (
    <Page width="full">
      <Query of={goal}>{(data) => <Workspace key={data.id} goal={data} />}</Query>
    </Page>
  );
}
