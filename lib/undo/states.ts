import { transitions } from "@/lib/base/transitions";
import type { ChangeAction, ChangeStatus, ChangeStepStatus } from "@/prisma/generated/enums";

/** Every execution passes through `running`. Dismissing is the only other move. */
export const changeStates = transitions<ChangeStatus>("change", {
  draft: ["running", "draft"],
  running: ["draft", "applied", "partial", "undone", "needs_review"],
  applied: ["running"],
  partial: ["running", "partial"],
  needs_review: ["running", "partial"],
  undone: [],
});

/** While a change is in one of these, no other may write to its resources. */
export const holding: ChangeStatus[] = ["running", "needs_review"];

/** In these a change waits for a person, unless one has dismissed it. */
export const awaitingPerson: ChangeStatus[] = ["draft", "partial", "needs_review"];

type Step = { status: ChangeStepStatus };

const actedOn: Record<ChangeAction, ChangeStepStatus[]> = {
  apply: ["pending", "undone"],
  undo: ["applied"],
  reconcile: ["uncertain"],
};

/** A change at rest says no more than its steps do. */
export function statusOf(steps: Step[]): ChangeStatus {
  const has = (status: ChangeStepStatus): boolean => steps.some((step) => step.status === status);
  if (has("writing") || has("uncertain")) {
    return "needs_review";
  }
  if (steps.every((step) => step.status === "applied")) {
    return "applied";
  }
  if (has("applied") || has("abandoned")) {
    return "partial";
  }
  return has("undone") ? "undone" : "draft";
}

/** The steps that an action takes, in the order in which it takes them. */
export function stepsFor<One extends Step>(action: ChangeAction, steps: One[]): One[] {
  const taken = steps.filter((step) => actedOn[action].includes(step.status));
  return action === "undo" ? taken.toReversed() : taken;
}

export function actionsOf(change: { status: ChangeStatus; dismissedBy: string | null; steps: Step[] }): ChangeAction[] {
  const { status, dismissedBy, steps } = change;
  if (status === "running" || status === "undone") {
    return [];
  }
  if (status === "needs_review") {
    return ["reconcile"];
  }
  const isGivenUp = dismissedBy !== null || steps.some((step) => step.status === "abandoned");
  const possible: ChangeAction[] = isGivenUp ? ["undo"] : ["apply", "undo"];
  return possible.filter((action) => stepsFor(action, steps).length > 0);
}
