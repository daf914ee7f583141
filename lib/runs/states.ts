import { transitions } from "@/lib/base/transitions";
import type { RunRole, RunStatus } from "@/prisma/generated/enums";

/** `running` follows itself when an executor takes over after a crash, and goes back to `queued` when one stops. */
export const runStates = transitions<RunStatus>("run", {
  queued: ["running", "cancelled"],
  running: ["queued", "running", "waiting", "succeeded", "failed", "cancelled"],
  waiting: ["queued", "running", "cancelled"],
  succeeded: [],
  failed: [],
  cancelled: [],
});

/** Whether a run does its unit's own work, rather than reviewing it. */
export function isOwnWork(role: RunRole): boolean {
  return role === "worker" || role === "planner";
}
