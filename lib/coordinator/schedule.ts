import { settingsOf } from "@/lib/goals/goal";
import { findRows } from "@/lib/platform/db/rows";
import { dispatch } from "./dispatch";
import type { Turn } from "./turn";

/** Fills the goal's free slots, oldest task first, and returns how many are now taken. */
export async function startReadyUnits(turn: Turn): Promise<number> {
  const { tx, goal } = turn;
  const slots = settingsOf(goal).max_concurrency;
  const free = { goalId: goal.id, waitsFor: null };
  const running = await findRows(tx, "Unit", { ...free, status: "running" }, { columns: ["id"], take: slots });
  let working = running.length;
  let more = working < slots;
  while (more) {
    const take = slots - working;
    const ready = await findRows(tx, "Unit", { ...free, status: "pending", unmet: 0 }, { orderBy: "id", take });
    for (const unit of ready) {
      working += (await dispatch(turn, unit)) ? 1 : 0;
    }
    more = ready.length === take && working < slots;
  }
  return working;
}
