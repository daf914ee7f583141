import { isDeepStrictEqual } from "node:util";
import { limits } from "@/lib/base/limits";
import { singleton } from "@/lib/base/singleton";
import { Connection } from "./connection";
import { listOffers, recordListing } from "./refresh";
import type { Server } from "./server";

/*
 * Each run has sessions of its own, so that no run sees what another left in a server, and one run's time-out ends no
 * other's call. They outlast a short wait for a person, since a server such as a browser keeps state between calls.
 */

type Holding = { connections: Map<string, Connection>; idleTimer?: NodeJS.Timeout };

/** By run, with those that have waited longest first. */
const holdings = singleton("mcp-connections", () => new Map<string, Holding>());

/**
 * The run's connection to a server, or why there is none. Listing the tools here notices one that has changed, and a
 * session that has died, before anything is sent that could have an effect.
 */
export async function reachServer(runId: string, server: Server, signal: AbortSignal): Promise<Connection | string> {
  const { connections, idleTimer } = holdings.get(runId) ?? { connections: new Map<string, Connection>() };
  clearTimeout(idleTimer);
  holdings.set(runId, { connections });

  const held = connections.get(server.id);
  let listing = held && isDeepStrictEqual(held.server, server) ? await listOffers(held, signal) : null;
  let connection = held;
  if (!connection || listing?.error !== null) {
    await held?.close();
    connection = new Connection(server);
    connections.set(server.id, connection);
    listing = await listOffers(connection, signal);
  }
  await recordListing(server.id, listing);
  return listing.error ?? connection;
}

export async function releaseConnections(runId: string, { keep }: { keep: boolean }): Promise<void> {
  const holding = holdings.get(runId);
  if (!holding) {
    return;
  }
  const { connections, idleTimer } = holding;
  clearTimeout(idleTimer);
  holdings.delete(runId);
  if (keep) {
    const expire = (): void => void releaseConnections(runId, { keep: false });
    holdings.set(runId, { connections, idleTimer: setTimeout(expire, limits.mcpIdleMs).unref() });
    await closeAll(idleRuns().slice(0, -limits.idleMcpRuns));
  } else {
    await Promise.all([...connections.values()].map((connection) => connection.close()));
  }
}

/** Of all waiting runs, or of those that hold one to this server. A run that is at work lets go of its own. */
export function closeIdleConnections(serverId?: string): Promise<void> {
  return closeAll(idleRuns().filter((runId) => !serverId || holdings.get(runId)?.connections.has(serverId)));
}

function idleRuns(): string[] {
  return [...holdings].filter(([, { idleTimer }]) => idleTimer).map(([runId]) => runId);
}

async function closeAll(runIds: string[]): Promise<void> {
  await Promise.all(runIds.map((runId) => releaseConnections(runId, { keep: false })));
}
