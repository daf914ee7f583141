import { messageOf } from "@/lib/base/errors";
import { singleton } from "@/lib/base/singleton";

const DEADLINE_MS = 8000;

/** How long a process that stops lets its runs reach the end of their steps, where others can go on with them. */
export const RUNS_DRAIN_MS = 25_000;

const state = singleton("stopping", () => {
  const steps: (() => Promise<void>)[] = [];
  return { steps, begun: false, graceMs: 0 };
});

/** Ends the process with one line that says why. */
export function fail(cause: unknown): never {
  console.error(messageOf(cause));
  process.exit(1);
}

/** Adds a step to take on SIGTERM or SIGINT, after those added before it. It may take `graceMs` longer than usual. */
export function onStop(step: () => Promise<void>, graceMs = 0): void {
  if (state.steps.length === 0) {
    process.on("SIGTERM", stop);
    process.on("SIGINT", stop);
  }
  state.steps.push(step);
  state.graceMs += graceMs;
}

async function stop(): Promise<void> {
  // One Ctrl-C arrives twice under npm: from the terminal, and again from npm.
  if (state.begun) {
    return;
  }
  state.begun = true;
  setTimeout(
    () => fail("Reins stopped before its work wound down. It picks up at the next start."),
    DEADLINE_MS + state.graceMs,
  );
  for (const step of state.steps) {
    await step().catch(fail);
  }
  console.log("Reins has stopped.");
  process.exit(0);
}
