import { prepareAccess } from "@/lib/access/prepare-access";
import { messageOf } from "@/lib/base/errors";
import { startRuntime, stopRuntime } from "@/lib/coordinator/runtime";
import { config } from "@/lib/platform/config";
import { sandboxStatus } from "@/lib/platform/process/sandbox";
import { fail, onStop } from "./stop";

async function start(): Promise<void> {
  const { url, publicUrl, host, port, dataDir } = config();
  await startRuntime();
  const { setupLink } = await prepareAccess();
  const sandbox = await sandboxStatus();
  const lines = [
    `Reins is running at ${url}${publicUrl ? ` (listening on ${host}, port ${port})` : ""}`,
    `Its data is in ${dataDir}`,
  ];
  if (!sandbox.available) {
    lines.push("", `${sandbox.reason} Until it works, agents' commands wait for a person.`, sandbox.remedy);
  }
  if (setupLink) {
    lines.push("", "Open this link to create the first admin. It works once.", "", `  ${setupLink}`, "");
  }
  console.log(lines.join("\n"));
}

/** Runs inside Next, which holds every request until it is done. */
export async function boot(): Promise<void> {
  const started = start().catch((error: unknown) => fail(`Reins cannot start. ${messageOf(error)}`));
  onStop(() => started.then(stopRuntime));
  await started;
}
