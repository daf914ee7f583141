import { z } from "zod";
import { db } from "@/lib/platform/db/connection";
import { fromJson } from "@/lib/platform/db/stored";
import { rememberSecret } from "@/lib/platform/masking";
import { unseal } from "@/lib/platform/secrets";
import { openEach } from "@/lib/platform/stored-secrets";
import type { McpServer } from "@/prisma/generated/client";
import { type Endpoint, endpoint } from "./schema";

export type Secrets = Record<string, string>;

/** A server ready to be reached. It holds secrets in the clear, so it never goes into an answer or a record. */
export type Server = { id: string; endpoint: Endpoint; secrets: Secrets; timeoutMs: number };

const AUTHENTICATION_SCHEME = /^(?:bearer|basic|token) +/i;

export function openServer(row: McpServer): Server {
  const secrets = openSecrets(row.secrets);
  return { id: row.id, endpoint: fromJson(endpoint, row.endpoint), secrets, timeoutMs: row.timeoutMs };
}

export function openSecrets(sealed: string): Secrets {
  return remembered(fromJson(z.record(z.string(), z.string()), unseal(sealed)));
}

/** A server may repeat a token without the scheme that came before it. */
export function remembered(secrets: Secrets): Secrets {
  for (const value of Object.values(secrets)) {
    rememberSecret(value.replace(AUTHENTICATION_SCHEME, ""));
  }
  return secrets;
}

/** A secret that cannot be read must not stop Reins, since that is where an admin enters it again. */
export async function rememberServerSecrets(): Promise<void> {
  const rows = await db().mcpServer.findMany({ select: { id: true, secrets: true } });
  openEach("mcpServer", rows, ({ secrets }) => openSecrets(secrets));
}
