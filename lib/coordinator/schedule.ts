import { settingsOf } from "@/lib/goals/goal";
import { dispatch } from "./dispatch";
import type { Turn } from "./turn";

/** Fills the goal's free slots, oldest task first, and returns how many units are now at work. */
export async function startReadyUnits(turn: Turn): Promise<number> {
  const { tx, goal } = turn;
  const slots = settingsOf(goal).max_concurrency;
  let working = await tx.unit.count({ where: { goalId: goal.id, status: "running", waitsFor: null } });
  let more = working < slots;
  while (more) {
    const take = slots - working;
    const ready = await tx.unit.findMany({
      where: { goalId: goal.id, status: "pending", waitsFor: null, unmet: 0 },
      orderBy: { id: "asc" },
      take,
    });
    for (const unit of ready) {
      working += (await dispatch(turn, unit)) ? 1 : 0;
    }
    more = ready.length === take && working < slots;
  }
  return working;
}
