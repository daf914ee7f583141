import { config } from "@/lib/platform/config";
import { db } from "@/lib/platform/db/connection";
import { Outage } from "@/lib/platform/db/outage";

/** A busy server can take several seconds over its first answer. One that is down refuses at once. */
const HEALTH_MS = 20_000;

/** Where a worker finds a server that is up. */
export async function serverAddress(): Promise<string> {
  const given = config().serverUrl ?? (await db().worker.findFirst({ where: { role: "keeper" } }))?.url;
  if (!given) {
    throw new Outage("No Reins server is running on this database. Start one.");
  }
  const { origin } = new URL(given);
  const health = await fetch(`${origin}/api/health`, { signal: AbortSignal.timeout(HEALTH_MS) }).catch(() => null);
  if (!health?.ok) {
    throw new Outage(`No Reins server answers at ${origin}. Start one, or set REINS_URL.`);
  }
  return origin;
}
