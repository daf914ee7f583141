"use client";

import type { ReactNode } from "react";
import { BudgetFields } from "@/components/teams/budget-fields";
import type { BudgetText } from "@/components/teams/budget-text";
import { Disclosure } from "@/components/ui/disclosure";
import { defaults } from "@/lib/base/limits";
import { formatUsd } from "@/lib/base/money";
import type { GoalSummary } from "@/lib/goals/schema";

type BudgetLeftProps = { goal: GoalSummary; value: BudgetText; onChange: (value: BudgetText) => void };

export function BudgetLeft({ goal: { budget, counted_usd, spent_usd }, ...fields }: BudgetLeftProps): ReactNode {
  const ceiling = budget.max_cost_usd ?? defaults.goalCostUsd;
  const left = Math.max(0, ceiling - counted_usd);
  return (
    <div className="rounded-lg border bg-subtle px-3 pt-2.5 pb-1.5 has-open:pb-3">
      <p>
        A fork spends the goal's budget. <span className="font-medium tabular-nums">{formatUsd(left)}</span> of{" "}
        {formatUsd(ceiling)} is left{spent_usd === null && ", as far as costs are known"}.
      </p>
      <Disclosure summary="Raise the budget" open={left === 0}>
        <BudgetFields of="goal" {...fields} />
      </Disclosure>
    </div>
  );
}
