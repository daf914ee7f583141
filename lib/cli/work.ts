import { startRuntime, stopRuntime } from "@/lib/coordinator/runtime";
import { config } from "@/lib/platform/config";
import { outlastingOutages } from "@/lib/platform/db/outage";
import { sandboxStatus } from "@/lib/platform/process/sandbox";
import { inTurn } from "@/lib/platform/turns";
import { fail, onStop, RUNS_DRAIN_MS } from "./stop";

/** What `reins worker` does once it is inside the built app. */
export async function work(): Promise<void> {
  const stopping = new AbortController();
  const join = (): Promise<void> =>
    startRuntime({ role: "worker", leaseLost: () => void inTurn("worker", rejoin).catch(fail) });

  async function rejoin(): Promise<void> {
    console.log("This worker lost its lease, and its runs have gone to others. It joins again.");
    await stopRuntime();
    await outlastingOutages(join, stopping.signal);
  }

  onStop(() => {
    stopping.abort();
    return inTurn("worker", () => stopRuntime(RUNS_DRAIN_MS));
  }, RUNS_DRAIN_MS);
  await inTurn("worker", join);
  const sandbox = await sandboxStatus();
  console.log(
    `Reins is running as a worker, with room for ${config().maxRuns} runs\nIts files are in ${config().dataDir}`,
  );
  if (!sandbox.available) {
    console.log(`\n${sandbox.reason} Until it works, agents' commands wait for a person.\n${sandbox.remedy}`);
  }
}
