import type { Tool as ListedTool } from "@modelcontextprotocol/sdk/types.js";
import { canonicalJson } from "@/lib/base/canonical-json";
import { formatBytes, limits } from "@/lib/base/limits";
import { byteLength } from "@/lib/base/text";
import type { Tx } from "@/lib/platform/db/transact";
import { maskedJson, maskSecrets } from "@/lib/platform/masking";
import { sha256 } from "@/lib/platform/secrets";
import type { McpTool } from "@/prisma/generated/client";

export type Offer = Omit<McpTool, "policy" | "readOnly" | "changed">;

/** The longest name that every provider accepts. */
const NAME_CHARS = 64;
const HASH_CHARS = 8;

/** A name that has to be bent to fit ends in a hash, so that it cannot take another tool's grant. */
export function grantName(serverId: string, name: string): string {
  const whole = `${serverId}__${name}`;
  if (/^[\w-]+$/.test(name) && whole.length <= NAME_CHARS) {
    return whole;
  }
  const bent = whole.replace(/[^\w-]/g, "_").slice(0, NAME_CHARS - HASH_CHARS - 1);
  return `${bent}_${sha256(name).slice(0, HASH_CHARS)}`;
}

export function offersOf(serverId: string, listed: ListedTool[]): Offer[] {
  const offers = listed.map((tool) => offerOf(serverId, tool));
  if (new Set(offers.map(({ id }) => id)).size < offers.length) {
    throw new Error("it lists two tools under one name");
  }
  return offers;
}

function offerOf(serverId: string, { name, description = "", inputSchema, annotations }: ListedTool): Offer {
  const { $schema: _dialect, ...schema } = inputSchema;
  const readOnlyHint = annotations?.readOnlyHint ?? false;
  const shown = canonicalJson({ name, description, schema, readOnlyHint });
  const id = grantName(serverId, name);
  if (byteLength(shown) > limits.mcpToolBytes) {
    throw new Error(`its description of ${id} is over the limit of ${formatBytes(limits.mcpToolBytes)}`);
  }
  const texts = { description: maskSecrets(description), inputSchema: maskedJson(schema) };
  return { id, serverId, name, ...texts, readOnlyHint, fingerprint: sha256(shown) };
}

/**
 * Brings the stored tools into line with the server's, and returns whether any differed. A server can never loosen a
 * choice: a tool that changes or comes back is asked about again, and one that was denied stays so.
 */
export async function storeTools(tx: Tx, serverId: string, offers: Offer[]): Promise<boolean> {
  const rows = await tx.mcpTool.findMany({
    where: { serverId },
    select: { id: true, fingerprint: true, policy: true },
  });
  const stored = new Map(rows.map((row) => [row.id, row]));
  const fresh = offers.filter(({ id, fingerprint }) => stored.get(id)?.fingerprint !== fingerprint);
  for (const offer of fresh) {
    const policy = stored.get(offer.id)?.policy === "deny" ? "deny" : "ask";
    const update = { ...offer, policy, readOnly: false, changed: true } as const;
    await tx.mcpTool.upsert({ where: { id: offer.id }, create: offer, update });
  }
  const gone = await tx.mcpTool.deleteMany({
    where: { serverId, id: { notIn: offers.map(({ id }) => id) }, policy: { not: "deny" } },
  });
  return fresh.length + gone.count > 0;
}
