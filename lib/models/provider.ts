import { found } from "@/lib/base/errors";
import { db, type Reader } from "@/lib/platform/db/connection";
import { findRow } from "@/lib/platform/db/rows";
import { fromJson } from "@/lib/platform/db/stored";
import { rememberSecret } from "@/lib/platform/masking";
import { unseal } from "@/lib/platform/secrets";
import { openEach } from "@/lib/platform/stored-secrets";
import { type ProviderView, type StatedPrices, statedPrices } from "./schema";
import { type Script, script } from "./script";

/** A provider ready to be called. It holds the key in the clear, so it never goes into an answer or a record. */
export type Provider = {
  id: string;
  kind: ProviderView["kind"];
  baseUrl: string | null;
  apiKey: string | null;
  prices: StatedPrices;
  script: Script;
  waitUntil: Date | null;
};

export async function loadProvider(reader: Reader, id: string): Promise<Provider> {
  const row = found(await findRow(reader, "Provider", { id }), "provider", id);
  return {
    id,
    kind: row.kind,
    baseUrl: row.baseUrl,
    apiKey: row.apiKey === null ? null : openKey(row.apiKey),
    prices: fromJson(statedPrices, row.prices),
    script: row.script === null ? [] : fromJson(script, row.script),
    waitUntil: row.waitUntil,
  };
}

/** A key that cannot be read must not stop the server, since that is where an admin enters it again. */
export async function rememberProviderKeys(): Promise<void> {
  const rows = await db().provider.findMany({ select: { id: true, apiKey: true } });
  openEach("provider", rows, ({ apiKey }) => apiKey !== null && openKey(apiKey));
}

function openKey(sealed: string): string {
  const key = unseal(sealed);
  rememberSecret(key);
  return key;
}
