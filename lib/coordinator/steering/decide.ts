import { limits } from "@/lib/base/limits";
import type { Decision, Severity, SignalSource } from "@/lib/base/steering";
import { plural } from "@/lib/base/text";

/**
 * Where a unit stands when a signal reaches it.
 * - `listening`: its agent is at work or is about to be, and will read a note.
 * - `stopped`: its last run has ended, so acting on feedback takes another.
 * - `blocked`: it has stopped, and only a person can start it again.
 * - `unstaffed`: no agent wrote it, as with a revert or a promotion.
 * - `closed`: nothing can change it, because it or its goal has ended or its work is landing.
 */
export type Standing = "listening" | "stopped" | "blocked" | "unstaffed" | "closed";

export type Case = {
  source: SignalSource;
  severity: Severity;
  standing: Standing;
  /** The feedback names a commit that newer work has replaced. */
  stale: boolean;
  /** An agent raised it about its own work. */
  ownSignal: boolean;
  /** A fresh start was asked for, or the executor failed, or the conversation cannot go on. */
  reset: "asked" | "executor_failed" | "context_lost" | null;
  /** The run met a bound or a refusal that only a person can lift. */
  boundReached: boolean;
  sameFailureAgain: boolean;
  attempts: number;
  maxAttempts: number;
  /** How often the unit's plan has steered, or null for a unit in no plan. */
  planSteers: number | null;
};

/**
 * - `note`: leave the feedback for the agent to read when it next can.
 * - `revise`, `restart`: run again, with or without the old conversation and files.
 * - `escalate`: leave the feedback, and hand the unit to a person.
 */
export type Effect = "none" | "note" | "revise" | "restart" | "escalate";

export type Ruling = { decision: Decision; effect: Effect; rationale: string };

const resets = {
  asked: "A fresh start was asked for.",
  executor_failed: "The executor failed, so its state cannot be trusted.",
  context_lost: "The conversation cannot go on from where it stopped.",
};

function proceed(rationale: string, effect: Effect = "none"): Ruling {
  return { decision: "proceeded", effect, rationale };
}

function restart(cause: string): Ruling {
  return {
    decision: "fresh_dispatch",
    effect: "restart",
    rationale: `${cause} The work starts over, with all feedback so far.`,
  };
}

/** The coordinator's one steering rule. The source changes whether a bound applies, and never the route. */
export function decide(given: Case): Ruling {
  const ruling = withoutAction(given) ?? (given.source === "human" ? null : atBound(given));
  if (ruling) {
    return ruling;
  }
  if (given.reset) {
    return restart(resets[given.reset]);
  }
  if (given.standing === "listening") {
    return {
      decision: "steered_in_place",
      effect: "note",
      rationale: "The agent reads the feedback before its next model call.",
    };
  }
  if (given.sameFailureAgain) {
    return restart("Steering in place ended in the same failure again.");
  }
  return {
    decision: "steered_in_place",
    effect: "revise",
    rationale: "The same agent goes on, with its conversation and files.",
  };
}

function withoutAction({ source, severity, standing, stale, ownSignal }: Case): Ruling | null {
  if (severity === "advisory") {
    return { decision: "advisory_noted", effect: "none", rationale: "Advice is recorded, and changes nothing." };
  }
  if (stale) {
    return proceed("The feedback is about a commit that newer work has replaced.");
  }
  if (standing === "closed") {
    return proceed("The work has ended or is landing, so it can no longer be steered.");
  }
  if (source === "rai" && severity === "blocking") {
    return proceed("A blocking safety finding is for a person to judge.");
  }
  if (standing === "unstaffed") {
    return proceed(
      "No agent wrote this change, so there is none to send it back to.",
      source === "human" ? "none" : "escalate",
    );
  }
  return ownSignal ? proceed("The agent raised this about its own work, so it goes on to review with it.") : null;
}

/** A person's feedback is never capped or counted. All other feedback is. */
function atBound({ standing, boundReached, attempts, maxAttempts, planSteers }: Case): Ruling | null {
  if (standing === "blocked") {
    return proceed("The unit is waiting for a person. The feedback is kept for its next attempt.", "note");
  }
  if (boundReached) {
    return proceed(
      "Only a person can lift the budget, limit or refusal that stopped it. The work is kept.",
      "escalate",
    );
  }
  if (planSteers !== null && planSteers >= limits.steersPerPlan) {
    return proceed(
      `The plan has steered ${limits.steersPerPlan} times, which is its limit.`,
      standing === "stopped" ? "escalate" : "none",
    );
  }
  if (standing === "listening") {
    return null;
  }
  if (attempts >= maxAttempts) {
    return proceed(`The retry budget of ${plural(maxAttempts, "attempt")} is spent.`, "escalate");
  }
  if (planSteers !== null && attempts > limits.recoveriesPerSubtask) {
    return proceed(`The task has been recovered ${limits.recoveriesPerSubtask} times, which is its limit.`, "escalate");
  }
  return null;
}

const loudness: Decision[] = ["fresh_dispatch", "steered_in_place", "proceeded", "advisory_noted"];

const NAMED_UNITS = 5;

/** A signal that reaches several units still gets one decision: the loudest, with every rationale. */
export function sumUp(rulings: { key: string; ruling: Ruling }[]): Pick<Ruling, "decision" | "rationale"> {
  const decision = loudness.find((one) => rulings.some(({ ruling }) => ruling.decision === one)) ?? "proceeded";
  const rationales = [...new Set(rulings.map(({ ruling }) => ruling.rationale))];
  const attributed = rationales.map((rationale) => {
    const keys = rulings.filter(({ ruling }) => ruling.rationale === rationale).map(({ key }) => key);
    const more = keys.length > NAMED_UNITS ? ` and ${keys.length - NAMED_UNITS} more` : "";
    return rulings.length === 1 ? rationale : `${keys.slice(0, NAMED_UNITS).join(", ")}${more}: ${rationale}`;
  });
  return { decision, rationale: attributed.join(" ") };
}
