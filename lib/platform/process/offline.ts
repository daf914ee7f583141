import { open } from "node:fs/promises";

const HINT =
  "The command tried to use the network, and has none. An admin can add hosts to the project's allowed_hosts.";

/** A failed lookup looks like a passing fault to these, and npm would keep trying for over a minute. */
export const OFFLINE_VARIABLES = { npm_config_fetch_retries: "0", PIP_RETRIES: "0", CARGO_NET_RETRY: "0" };

/**
 * Watches the network of a sandbox that may reach no host. The kernel counts packets with no route, and lookups that
 * find no name server, and the open file keeps those counts after the sandbox has ended. Call the result once, then.
 */
export async function watchForAttempts(pid: number): Promise<() => Promise<string[]>> {
  const file = await open(`/proc/${pid}/net/snmp`);
  return async () => {
    const table = await file.readFile("utf8").finally(() => file.close());
    return attemptsIn(table) > 0 ? [HINT] : [];
  };
}

export function attemptsIn(table: string): number {
  return count(table, "Ip:", "OutNoRoutes") + count(table, "Udp:", "NoPorts");
}

/** Each protocol has a line of names, and then a line of counts. */
function count(table: string, protocol: string, name: string): number {
  const [names = [], counts = []] = table
    .split("\n")
    .filter((line) => line.startsWith(protocol))
    .map((line) => line.split(" "));
  return Number(counts[names.indexOf(name)] ?? 0);
}
