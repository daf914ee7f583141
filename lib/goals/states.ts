import { transitions } from "@/lib/base/transitions";
import type { GoalStatus, UnitStatus } from "@/prisma/generated/enums";

export const goalStates = transitions<GoalStatus>("goal", {
  draft: ["running", "cancelled"],
  running: ["waiting", "succeeded", "failed", "cancelled"],
  waiting: ["running", "succeeded", "failed", "cancelled"],
  succeeded: [],
  failed: [],
  cancelled: [],
});

/** Work that is steered or retried goes back to `pending`, so that it too waits for its dependencies and a free slot. */
export const unitStates = transitions<UnitStatus>("unit", {
  pending: ["running", "paused", "blocked", "superseded", "cancelled"],
  running: ["pending", "paused", "in_review", "done", "blocked", "superseded", "cancelled"],
  paused: ["pending", "running", "superseded", "cancelled"],
  in_review: ["pending", "running", "done", "blocked", "superseded", "cancelled"],
  blocked: ["pending", "running", "superseded", "cancelled"],
  done: ["pending", "running"],
  superseded: [],
  cancelled: [],
});

/** A unit in one of these holds up its parent. */
export const unfinished: UnitStatus[] = ["pending", "running", "paused", "in_review", "blocked"];
