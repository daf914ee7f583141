import { z } from "zod";
import { found, ReinsError } from "@/lib/base/errors";
import { fromJson } from "@/lib/platform/db/stored";
import { type Tx, transact } from "@/lib/platform/db/transact";
import { type Origin, recordChange } from "@/lib/platform/events/log";
import { rememberSecret } from "@/lib/platform/masking";
import { seal } from "@/lib/platform/secrets";
import type { Provider as ProviderRow } from "@/prisma/generated/client";
import type { NewProvider, ProviderChanges } from "./schema";

const namesProvider = z.object({ llm: z.object({ provider: z.string() }).optional() });

export async function createProvider(by: Origin, input: NewProvider): Promise<ProviderRow> {
  const { id, kind, base_url: baseUrl = null, prices = {} } = input;
  requireAddress(kind, baseUrl);
  const apiKey = sealKey(input.api_key);
  return transact(async (tx) => {
    if (await tx.provider.findUnique({ where: { id } })) {
      throw new ReinsError("conflict", `id: There is already a provider "${id}". Edit it, or choose another id.`);
    }
    recordChange(tx, by, { kind: "provider", id, action: "created" });
    return tx.provider.create({ data: { id, kind, baseUrl, apiKey, prices: JSON.stringify(prices) } });
  });
}

export async function updateProvider(by: Origin, changes: ProviderChanges): Promise<ProviderRow> {
  const { id, prices } = changes;
  const apiKey = sealKey(changes.api_key);
  return transact(async (tx) => {
    const row = found(await tx.provider.findUnique({ where: { id } }), "provider", id);
    if (row.kind === "scripted") {
      throw new ReinsError("conflict", `Provider "${id}" is scripted and has no settings. Add a provider of your own.`);
    }
    const { base_url: baseUrl = row.baseUrl } = changes;
    requireAddress(row.kind, baseUrl);
    const moved = baseUrl !== row.baseUrl;
    if (moved && row.apiKey !== null && apiKey === undefined) {
      throw new ReinsError(
        "invalid_input",
        "api_key: A stored key is never sent to a new base_url. Give the key again, or null to remove it.",
      );
    }
    // A rate limit belongs to the account that ran into it.
    const waitUntil = moved || apiKey !== undefined ? null : undefined;
    recordChange(tx, by, { kind: "provider", id, action: "updated" });
    return tx.provider.update({
      where: { id },
      data: { baseUrl, apiKey, waitUntil, prices: prices && JSON.stringify(prices) },
    });
  });
}

export function removeProvider(by: Origin, id: string): Promise<ProviderRow> {
  return transact(async (tx) => {
    found(await tx.provider.findUnique({ where: { id } }), "provider", id);
    const agents = await agentsUsing(tx, id);
    if (agents.length > 0) {
      const names = new Intl.ListFormat("en").format(agents.map((agent) => `"${agent}"`));
      throw new ReinsError(
        "conflict",
        `Provider "${id}" is used by ${names}. Change llm.provider in each agent first.`,
      );
    }
    recordChange(tx, by, { kind: "provider", id, action: "removed" });
    return tx.provider.delete({ where: { id } });
  });
}

function requireAddress(kind: ProviderRow["kind"], baseUrl: string | null): void {
  if (kind === "openai_compatible" && baseUrl === null) {
    throw new ReinsError(
      "invalid_input",
      "base_url: An openai_compatible provider needs its server's address, such as http://localhost:11434/v1.",
    );
  }
}

function sealKey(key: string | null | undefined): string | null | undefined {
  if (!key) {
    return key;
  }
  rememberSecret(key);
  return seal(key);
}

async function agentsUsing(tx: Tx, providerId: string): Promise<string[]> {
  const agents = await tx.agent.findMany({ select: { revision: true } });
  const revisions = await tx.agentRevision.findMany({
    where: { hash: { in: agents.map((agent) => agent.revision) } },
    select: { agentId: true, definition: true },
    orderBy: { agentId: "asc" },
  });
  return revisions
    .filter(({ definition }) => fromJson(namesProvider, definition).llm?.provider === providerId)
    .map(({ agentId }) => agentId);
}
