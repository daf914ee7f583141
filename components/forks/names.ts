import type { UnitView } from "@/lib/goals/schema";

export function compareUrl({ goal_id, id }: Pick<UnitView, "goal_id" | "id">): string {
  return `/goals/${goal_id}/compare?unit=${id}`;
}

export function nameOfComparison(isExperiment: boolean): string {
  return isExperiment ? "Compare Results" : "Compare with Original";
}
