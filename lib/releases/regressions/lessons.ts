import type { Definition } from "@/lib/agents/definition";
import type { JudgedCheck } from "@/lib/proofs/schema";
import type { Evidence } from "@/lib/proposals/schema";
import type { RegressionCause, Run } from "@/prisma/generated/client";
import {
  brokenLimits,
  failedIds,
  isOwnFault,
  NOTHING_TO_JUDGE,
  type Ruling,
  requiredCommands,
  ruleOnStopped,
  rulingFrom,
} from "../replays/rulings";
import type { Expectation } from "../replays/schema";

/** What a failure says must not happen again. */
export type Lesson = {
  cause: RegressionCause;
  reason: string;
  expectation: Expectation;
  /** What was wrong, in words that stay the same from one run or revision to the next. */
  faults: string[];
  ruling: Ruling;
};

const NO_EXPECTATION: Expectation = { acceptance: [], limits: {} };

function faultsIn({ acceptance, limits }: Expectation, failed: string[]): string[] {
  const checks = acceptance.filter(({ id }) => failed.includes(id)).map(({ id: _id, ...demand }) => demand);
  return [...checks, ...Object.entries(limits)].map((fault) => JSON.stringify(fault));
}

export function lessonOfRun(
  definition: Definition,
  run: Pick<Run, "failure" | "error" | "output">,
  proved: JudgedCheck[],
): Lesson | null {
  if (!isOwnFault(run, proved)) {
    return null;
  }
  const failed = failedIds(proved);
  const mission = definition.mission?.acceptance ?? [];
  // A command may need what an earlier one leaves behind.
  const lastCommand = mission.findLastIndex(({ id, type }) => type === "command_succeeds" && failed.includes(id));
  const acceptance = mission.filter(
    ({ id, type }, index) => failed.includes(id) || (type === "command_succeeds" && index < lastCommand),
  );
  const expectation = { acceptance, limits: brokenLimits(definition, run, proved) };
  const findings = proved.filter(({ id }) => failed.includes(id) || acceptance.some((check) => check.id === id));
  return {
    cause: acceptance.length === 0 && Object.keys(expectation.limits).length > 0 ? "broken_limit" : "failed_check",
    reason: run.error ?? "",
    expectation,
    faults: faultsIn(expectation, failed),
    ruling: run.output === null ? { ...ruleOnStopped(run, proved), findings } : rulingFrom(findings),
  };
}

export function lessonOfEvidence(evidence: Evidence[], commit: string): Lesson | null {
  const { acceptance, findings } = requiredCommands(evidence, commit);
  const failure = findings.find(({ status }) => status === "fail");
  if (!failure) {
    return null;
  }
  const expectation = { acceptance, limits: {} };
  return {
    cause: "required_check",
    reason: `A required check failed. ${failure.actual.split("\n", 1)[0]}.`,
    expectation,
    faults: faultsIn(expectation, failedIds(findings)),
    ruling: rulingFrom(findings),
  };
}

/** A person's objection is in no form that Reins can judge, so it gives a draft for a reviewer to complete. */
export function lessonOfRejection(review: { author: string; notes: string | null } | null): Lesson {
  const said = `${review?.author ?? "A person"} rejected the proposal`;
  const reason = review?.notes ? `${said}: ${review.notes}` : `${said}.`;
  return { cause: "rejected", reason, expectation: NO_EXPECTATION, faults: ["rejected"], ruling: NOTHING_TO_JUDGE };
}

/** Its fault names the proposal, so that no revert is taken for a duplicate and goes unheard. */
export function lessonOfRevert({ id, title }: { id: string; title: string }): Lesson {
  const reason = `"${title}" landed, and was then reverted.`;
  return {
    cause: "reverted",
    reason,
    expectation: NO_EXPECTATION,
    faults: [`reverted ${id}`],
    ruling: NOTHING_TO_JUDGE,
  };
}
