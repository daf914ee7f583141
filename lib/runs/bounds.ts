import type { Definition } from "@/lib/agents/definition";
import { parseDuration, spellDuration } from "@/lib/base/durations";
import { defaults } from "@/lib/base/limits";
import { toMicros } from "@/lib/base/money";
import { type Ceiling, ledgers } from "@/lib/models/budget/ledgers";
import { fromJson } from "@/lib/platform/db/stored";
import type { InstanceSettings } from "@/lib/projects/settings";
import type { Run } from "@/prisma/generated/client";
import { RunFailure } from "./failures";
import { allowance } from "./schema";
import { isOwnWork } from "./states";

type BoundedRun = Pick<Run, "id" | "role" | "agentId" | "goalId" | "unitId" | "replayId" | "allowance">;

function stated(ledger: string, label: string, dollars: number | null | undefined): Ceiling {
  const maxMicros = dollars === null || dollars === undefined ? null : toMicros(dollars);
  return { ledger, label, maxMicros, maxTokens: null, stated: maxMicros !== null };
}

/** No work is without a ceiling. The default one counts tokens where a model has no price. */
function statedOrDefault(ledger: string, label: string, dollars: number | null | undefined): Ceiling {
  const ceiling = stated(ledger, label, dollars);
  if (ceiling.stated) {
    return ceiling;
  }
  const maxMicros = toMicros(defaults.goalCostUsd);
  return { ledger, label: "the default budget", maxMicros, maxTokens: BigInt(defaults.goalTokens), stated: false };
}

/** Every ledger that one of this run's model calls is charged to. */
export function ceilingsOf(run: BoundedRun, definition: Definition, instance: InstanceSettings, now: Date): Ceiling[] {
  const left = fromJson(allowance, run.allowance);
  const ownCeiling = run.goalId ? stated : statedOrDefault;
  return [
    ownCeiling(ledgers.run(run.id), "the mission's max_cost_usd", definition.mission?.limits.max_cost_usd),
    ...(run.unitId && isOwnWork(run.role)
      ? [stated(ledgers.unit(run.unitId), "the task's budget", left.unit_cost_usd)]
      : []),
    ...(run.goalId ? [statedOrDefault(ledgers.goal(run.goalId), "the goal's budget", left.goal_cost_usd)] : []),
    ...(run.replayId ? [stated(ledgers.replay(run.replayId), "the backtest's budget", left.replay_cost_usd)] : []),
    stated(ledgers.agentDay(run.agentId, now), "the agent's daily cap", definition.max_daily_cost_usd),
    stated(ledgers.agentMonth(run.agentId, now), "the agent's monthly cap", definition.max_monthly_cost_usd),
    stated(ledgers.instanceDay(now), "the instance's daily cap", instance.max_daily_cost_usd),
    stated(ledgers.instanceMonth(now), "the instance's monthly cap", instance.max_monthly_cost_usd),
  ];
}

/** The tightest limit on the run's working time, and the failure that reaching it is. */
export function timeLimitOf(run: BoundedRun, { mission }: Definition): { ms: number; failure: RunFailure } {
  const missionMs = parseDuration(mission?.limits.max_duration ?? "");
  const budgetMs = fromJson(allowance, run.allowance).duration_ms;
  const ownMs = missionMs ?? defaults.runMs;
  if (budgetMs !== null && budgetMs < ownMs) {
    return {
      ms: budgetMs,
      failure: new RunFailure("budget", "The time budget is spent. Raise max_duration_ms to go on."),
    };
  }
  const message = `The run reached its time limit of ${spellDuration(ownMs)}.`;
  return { ms: ownMs, failure: new RunFailure("time_limit", message, missionMs === null ? null : "max_duration") };
}
