import { judgeAcceptance, judgeLimits } from "./checks";
import { excerpt } from "./excerpt";
import type { Observation } from "./observation";
import type { JudgedCheck, Outcome, Verification } from "./schema";

export type Judgement = { outcome: Outcome; verification: Verification; checks: JudgedCheck[] };

export function judge(observation: Observation): Judgement {
  const contract = (observation.mission?.acceptance ?? []).map((check) => judgeAcceptance(check, observation));
  const checks = [...contract, ...judgeLimits(observation)].map((check) => ({
    ...check,
    expected: excerpt(check.expected),
    actual: excerpt(check.actual),
  }));
  if (observation.ending === "cancelled") {
    return { outcome: "cancelled", verification: "unverified", checks };
  }
  if (observation.ending === "failed" || checks.some((check) => check.status === "fail")) {
    return { outcome: "failed", verification: "failed", checks };
  }
  // Limits alone are no contract: a run that did nothing keeps them all.
  const verified = contract.length > 0 && checks.every((check) => check.status === "pass");
  return { outcome: "succeeded", verification: verified ? "verified" : "unverified", checks };
}
