import { z } from "zod";
import type { Actor } from "@/lib/access/actor";
import { found, ReinsError } from "@/lib/base/errors";
import { db, type Reader } from "@/lib/platform/db/connection";
import { fromJson } from "@/lib/platform/db/stored";
import { transact } from "@/lib/platform/db/transact";
import { recordChange } from "@/lib/platform/events/log";
import { rememberSecret } from "@/lib/platform/masking";
import { canUnseal, seal, unseal } from "@/lib/platform/secrets";
import { openEach } from "@/lib/platform/stored-secrets";
import type { HarnessGrant } from "@/prisma/generated/client";
import { type GrantChange, type GrantView, MOST_CREDENTIALS } from "./schema";

export type Grant = Omit<GrantView, "credentials" | "credentials_lost"> & { credentials: Record<string, string> };

export const NO_GRANT: Grant = { credentials: {}, allowed_hosts: [], readable_paths: [], in_simulations: false };

const texts = z.array(z.string());
const secrets = z.record(z.string(), z.string());

/** Whatever is opened is masked from then on. */
function openCredentials({ credentials }: HarnessGrant): Grant["credentials"] {
  const opened = fromJson(secrets, unseal(credentials));
  Object.values(opened).forEach(rememberSecret);
  return opened;
}

function accessOf(row: HarnessGrant): Omit<Grant, "credentials"> {
  return {
    allowed_hosts: fromJson(texts, row.allowedHosts),
    readable_paths: fromJson(texts, row.readablePaths),
    in_simulations: row.inSimulations,
  };
}

async function grantRow(reader: Reader, agentId: string): Promise<HarnessGrant | null> {
  const agent = await reader.agent.findUnique({ where: { id: agentId }, select: { grant: true } });
  return found(agent, "agent", agentId).grant;
}

export async function loadGrant(reader: Reader, agentId: string): Promise<Grant> {
  const row = await grantRow(reader, agentId);
  return row ? { ...accessOf(row), credentials: openCredentials(row) } : NO_GRANT;
}

export async function rememberGrantedSecrets(): Promise<void> {
  const rows = (await db().harnessGrant.findMany()).map((row) => ({ ...row, id: row.agentId }));
  openEach("agent", rows, openCredentials);
}

/** A grant whose credentials no longer decrypt is still shown, or nobody could mend it. */
function viewOf(row: HarnessGrant | null): GrantView {
  if (!row) {
    return { ...NO_GRANT, credentials: [], credentials_lost: false };
  }
  const isLost = !canUnseal(row.credentials);
  const credentials = isLost ? [] : Object.keys(openCredentials(row)).sort();
  return { ...accessOf(row), credentials, credentials_lost: isLost };
}

export async function showGrant(agentId: string): Promise<GrantView> {
  return viewOf(await grantRow(db(), agentId));
}

/** Lost credentials stay until others are given, since their key may yet be restored. */
function sealedAfter(row: HarnessGrant | null, given: GrantChange["credentials"]): string {
  if (row && !given) {
    return row.credentials;
  }
  const kept = row && canUnseal(row.credentials) ? openCredentials(row) : {};
  const credentials = Object.entries({ ...kept, ...given }).filter(([, value]) => value);
  if (credentials.length > MOST_CREDENTIALS) {
    throw new ReinsError("invalid_input", `credentials: An agent can have ${MOST_CREDENTIALS}. Remove some.`);
  }
  return seal(JSON.stringify(Object.fromEntries(credentials)));
}

export function changeGrant(actor: Actor, { id, ...change }: GrantChange): Promise<GrantView> {
  return transact(async (tx) => {
    const stored = await grantRow(tx, id);
    const before = stored ? accessOf(stored) : NO_GRANT;
    const row = {
      credentials: sealedAfter(stored, change.credentials),
      allowedHosts: JSON.stringify(change.allowed_hosts ?? before.allowed_hosts),
      readablePaths: JSON.stringify(change.readable_paths ?? before.readable_paths),
      inSimulations: change.in_simulations ?? before.in_simulations,
    };
    recordChange(tx, actor, { kind: "harness", id, action: "updated" });
    return viewOf(
      await tx.harnessGrant.upsert({ where: { agentId: id }, create: { agentId: id, ...row }, update: row }),
    );
  });
}
