import { prepareAccess } from "@/lib/access/prepare-access";
import { messageOf } from "@/lib/base/errors";
import { startRuntime, stopRuntime } from "@/lib/coordinator/runtime";
import { notifier } from "@/lib/inbox/notifications/notifier";
import { indexer } from "@/lib/insights/indexer";
import { config } from "@/lib/platform/config";
import { sandboxStatus } from "@/lib/platform/process/sandbox";
import { launch } from "./launch";
import { fail, onStop, RUNS_DRAIN_MS } from "./stop";
import { work } from "./work";

async function start(): Promise<void> {
  const { url, publicUrl, host, port, dataDir } = config();
  await startRuntime({
    duties: [notifier(), indexer()],
    leaseLost: () => fail("Another server has taken over this database, from another data folder."),
  });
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

function serve(): Promise<void> {
  const started = start();
  const graceMs = config().databaseUrl ? RUNS_DRAIN_MS : 0;
  onStop(() => started.then(() => stopRuntime(graceMs)), graceMs);
  return started;
}

/** Runs inside Next, which holds every request until it is done. */
export async function boot(): Promise<void> {
  const { purpose } = launch;
  if (purpose.name === "serve" || purpose.name === "work") {
    const started = purpose.name === "serve" ? serve() : work();
    return started.catch((error: unknown) => fail(`Reins cannot start. ${messageOf(error)}`));
  }
  const { chores } = await import("./chores");
  console.log(await chores[purpose.name](purpose.argument).catch(fail));
  process.exit(0);
}
