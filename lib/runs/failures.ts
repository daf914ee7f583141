import { z } from "zod";

export const failureKind = z.enum([
  "checks",
  "turn_limit",
  "time_limit",
  "budget",
  "unpriced",
  "provider_busy",
  "misconfigured",
  "context",
  "model",
  "harness",
  "workspace",
  "internal",
]);

export type FailureKind = z.infer<typeof failureKind>;

/**
 * What can follow each kind of failure.
 * - `revise`: the work is at fault, and the same agent can mend it.
 * - `restart`: the executor or its context is at fault, and a clean start may get past it.
 * - `person`: a bound was reached, or a key or a setting is wrong. Another try would pass the one, or meet the other.
 */
export const recoveryFrom: Record<FailureKind, "revise" | "restart" | "person"> = {
  checks: "revise",
  turn_limit: "person",
  time_limit: "person",
  budget: "person",
  unpriced: "person",
  provider_busy: "person",
  misconfigured: "person",
  context: "restart",
  model: "restart",
  harness: "restart",
  workspace: "restart",
  internal: "restart",
};

export type MissionLimit = "max_cost_usd" | "max_duration";

/** Thrown to end a run as failed. */
export class RunFailure extends Error {
  constructor(
    readonly kind: FailureKind,
    message: string,
    readonly missionLimit: MissionLimit | null = null,
  ) {
    super(message);
  }
}
