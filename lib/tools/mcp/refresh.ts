import { ReinsError } from "@/lib/base/errors";
import { transact } from "@/lib/platform/db/transact";
import { append, INSTANCE, type Origin } from "@/lib/platform/events/log";
import { Connection } from "./connection";
import { causeOf } from "./exchange";
import type { Server } from "./server";
import { type Offer, offersOf, storeTools } from "./tool-list";

export type Listing = { offers: Offer[]; error: null } | { error: string };

export async function listOffers(connection: Connection, signal?: AbortSignal): Promise<Listing> {
  try {
    return { offers: offersOf(connection.server.id, await connection.listTools(signal)), error: null };
  } catch (error) {
    signal?.throwIfAborted();
    return { error: causeOf(error) };
  }
}

/** Lists a server's tools in a session of their own. */
export async function probe(server: Server): Promise<Listing> {
  const connection = new Connection(server);
  try {
    return await listOffers(connection);
  } finally {
    await connection.close();
  }
}

export async function requireOffers(server: Server): Promise<Offer[]> {
  const listing = await probe(server);
  if (listing.error !== null) {
    const field = server.endpoint.transport === "stdio" ? "command" : "url";
    throw new ReinsError(
      "invalid_input",
      `${field}: The server's tools could not be listed: ${listing.error} Nothing was saved. Mend that and try again.`,
    );
  }
  return listing.offers;
}

/** A failure keeps the tools that were stored, with all that an admin chose for them. */
export function recordListing(id: string, listing: Listing, by?: Origin): Promise<void> {
  return transact(async (tx) => {
    const before = await tx.mcpServer.findUnique({ where: { id }, select: { error: true } });
    if (!before) {
      return;
    }
    const differs = listing.error === null && (await storeTools(tx, id, listing.offers));
    await tx.mcpServer.update({ where: { id }, data: { error: listing.error, refreshedAt: new Date() } });
    if (differs || before.error !== listing.error) {
      append(
        tx,
        { stream: INSTANCE, by },
        { type: "record.changed", data: { kind: "mcp_server", id, action: "updated" } },
      );
    }
  });
}
