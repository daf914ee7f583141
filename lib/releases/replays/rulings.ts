import type { Definition } from "@/lib/agents/definition";
import { type AcceptanceCheck, LIMIT_PREFIX } from "@/lib/agents/mission";
import { plural } from "@/lib/base/text";
import { excerpt } from "@/lib/proofs/excerpt";
import { judge } from "@/lib/proofs/judge";
import type { Observation } from "@/lib/proofs/observation";
import type { JudgedCheck } from "@/lib/proofs/schema";
import type { Evidence } from "@/lib/proposals/schema";
import type { ReplayVerdict, Run } from "@/prisma/generated/client";
import { type Expectation, isEmpty } from "./schema";

export type Ruling = { verdict: ReplayVerdict; findings: JudgedCheck[]; reason: string | null };

export const NOTHING_TO_JUDGE: Ruling = {
  verdict: "unknown",
  findings: [],
  reason: "There is no expectation to judge it by.",
};

export function failedIds(findings: JudgedCheck[]): string[] {
  return findings.filter(({ status }) => status === "fail").map(({ id }) => id);
}

export function rulingFrom(findings: JudgedCheck[]): Ruling {
  if (findings.length === 0) {
    return NOTHING_TO_JUDGE;
  }
  const verdicts: ReplayVerdict[] = ["fail", "unknown"];
  const verdict = verdicts.find((one) => findings.some(({ status }) => status === one)) ?? "pass";
  return { verdict, findings, reason: null };
}

/** Whether a run failed by its own work or at its agent's own limit, and not through a budget, a provider or Reins. */
export function isOwnFault({ failure }: Pick<Run, "failure">, proved: JudgedCheck[]): boolean {
  const broke = (limit: string): boolean => failedIds(proved).includes(LIMIT_PREFIX + limit);
  switch (failure) {
    case "checks":
    case "turn_limit":
      return true;
    case "budget":
      return broke("max_cost_usd");
    case "time_limit":
      return broke("max_duration");
    default:
      return false;
  }
}

/** Work that never came to its end meets no expectation, but only its own fault counts against it. */
export function ruleOnStopped(run: Pick<Run, "failure" | "error">, proved: JudgedCheck[]): Ruling {
  const verdict = isOwnFault(run, proved) ? "fail" : "unknown";
  return { verdict, findings: [], reason: run.error ?? "The run was cancelled." };
}

export function ruleOnCompleted(expected: Expectation, observation: Observation): Ruling {
  if (isEmpty(expected)) {
    return NOTHING_TO_JUDGE;
  }
  const { max_turns, ...limits } = expected.limits;
  const { checks } = judge({ ...observation, mission: { acceptance: expected.acceptance, limits } });
  return rulingFrom(max_turns === undefined ? checks : [...checks, turns(max_turns, observation.modelCalls)]);
}

function turns(most: number, taken: number | null): JudgedCheck {
  const check = { id: `${LIMIT_PREFIX}max_turns`, type: "max_turns", expected: `At most ${plural(most, "turn")}` };
  if (taken === null) {
    return { ...check, status: "unknown", actual: "An outside agent's turns are not counted" };
  }
  return { ...check, status: taken <= most ? "pass" : "fail", actual: plural(taken, "turn") };
}

/** The limits of its own definition that a run broke. */
export function brokenLimits(
  { mission, max_turns }: Definition,
  run: Pick<Run, "failure">,
  proved: JudgedCheck[],
): Expectation["limits"] {
  const failed = failedIds(proved);
  const broken = Object.entries(mission?.limits ?? {}).filter(([limit]) => failed.includes(LIMIT_PREFIX + limit));
  return { ...Object.fromEntries(broken), ...(run.failure === "turn_limit" && { max_turns }) };
}

/** A proposal's required build and tests, as checks and their results. What ran on its merge holds others' work too. */
export function requiredCommands(
  evidence: Evidence[],
  commit: string,
): { acceptance: AcceptanceCheck[]; findings: JudgedCheck[] } {
  const own = evidence.filter((one) => one.commit === commit && (one.kind === "build" || one.kind === "test"));
  const type = "command_succeeds";
  return {
    acceptance: own.map(({ kind, command }) => ({ id: `required-${kind}`, type, command })),
    findings: own.map(({ kind, command, exit_code, output }) => ({
      id: `required-${kind}`,
      type,
      status: exit_code === 0 ? "pass" : "fail",
      expected: excerpt(`This exits with 0: ${command}`),
      actual: excerpt(`${exit_code === null ? "It was ended" : `It exited with ${exit_code}`}\n${output}`.trimEnd()),
    })),
  };
}
