import { duration, parseDuration, spellDuration } from "@/lib/base/durations";
import type { Budget } from "@/lib/goals/tasks";

/** A budget as it is typed. An empty field states no ceiling. */
export type BudgetText = { cost: string; time: string };

export function spellBudget({ max_cost_usd, max_duration_ms }: Budget = {}): BudgetText {
  return { cost: String(max_cost_usd ?? ""), time: max_duration_ms ? spellDuration(max_duration_ms) : "" };
}

export function readBudget({ cost, time }: BudgetText): Budget {
  return { max_cost_usd: cost === "" ? null : Number(cost), max_duration_ms: parseDuration(time) };
}

export function timeFault({ time }: BudgetText): string | undefined {
  return time.trim() === "" ? undefined : duration.safeParse(time).error?.issues[0]?.message;
}
