import type { ReactNode } from "react";
import { Money } from "@/components/ui/figures";
import { defaults } from "@/lib/base/limits";
import { formatUsd } from "@/lib/base/money";
import type { GoalSummary } from "@/lib/goals/schema";

/** For places with no label, where "unknown" alone would not say what is. */
export function Cost({ usd }: { usd: number | null }): ReactNode {
  if (usd !== null) {
    return <Money usd={usd} />;
  }
  return (
    <span
      title="A model has no price, its provider reported no usage, or an outside agent did the work. A budget can act only on what that agent reports."
      className="whitespace-nowrap"
    >
      Cost unknown
    </span>
  );
}

export function CostAgainstBudget({
  goal: { spent_usd, counted_usd, tokens, budget },
}: {
  goal: GoalSummary;
}): ReactNode {
  const ceiling = budget.max_cost_usd ?? defaults.goalCostUsd;
  const against = `of ${formatUsd(ceiling)}${budget.max_cost_usd === null ? " (default)" : ""}`;
  if (spent_usd === null) {
    const counted =
      counted_usd > 0 ? `${formatUsd(counted_usd)} ${against} counted` : `${tokens.toLocaleString("en-US")} tokens`;
    return (
      <span className="tabular-nums">
        <Cost usd={null} />
        {(counted_usd > 0 || tokens > 0) && `, ${counted}`}
      </span>
    );
  }
  return (
    <span className="flex items-center gap-2 tabular-nums">
      <span aria-hidden className="h-1.5 w-12 overflow-hidden rounded-full bg-line">
        <span
          className="block h-full bg-accent"
          style={{ width: `${ceiling > 0 ? (100 * spent_usd) / ceiling : 0}%` }}
        />
      </span>
      <span>
        <span className="text-fg">{formatUsd(spent_usd)}</span> {against}
      </span>
    </span>
  );
}
