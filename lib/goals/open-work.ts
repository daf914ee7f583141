import type { Reader } from "@/lib/platform/db/connection";
import { isLanding, undecidedProposal } from "@/lib/proposals/proposal";
import type { Goal, Unit } from "@/prisma/generated/client";
import { unitStates } from "./states";
import { loadUnit } from "./units";

/** A child's accepted work can be taken up again, for as long as the goal's own has not landed. */
export function hasEnded({ status, parentId }: Unit): boolean {
  return unitStates.isFinal(status) || (status === "done" && parentId === null);
}

/** Whether more work by this unit could still become part of every team above it. */
export async function hasOpenTeam(reader: Reader, goal: Goal, { parentId }: Unit): Promise<boolean> {
  if (parentId === null) {
    return true;
  }
  const team = await loadUnit(reader, parentId);
  // A team that is being planned anew no longer answers for its old children.
  if (hasEnded(team) || team.kind !== "team") {
    return false;
  }
  return team.parentId === null ? !(await isGoalLanding(reader, goal)) : hasOpenTeam(reader, goal, team);
}

export async function isGoalLanding(reader: Reader, goal: Goal): Promise<boolean> {
  const proposal = await undecidedProposal(reader, goal.rootId);
  return proposal !== null && isLanding(proposal);
}

/** Why no rival can take this holder's place. Null if one can. */
export async function whyIrreplaceable(reader: Reader, goal: Goal, holder: Unit): Promise<string | null> {
  if (!(await hasOpenTeam(reader, goal, holder))) {
    return "This task's team has ended, so its forks can be compared but cannot land.";
  }
  const hasMergedOrClosed = (await reader.pullRequest.count({ where: { goalId: goal.id, ended: true } })) > 0;
  return hasMergedOrClosed
    ? "The goal's one pull request has ended, so its forks can be compared but cannot land."
    : null;
}
