import { z } from "zod";
import type { Actor } from "@/lib/access/actor";
import { found, ReinsError } from "@/lib/base/errors";
import { db, type Reader } from "@/lib/platform/db/connection";
import { fromJson } from "@/lib/platform/db/stored";
import { transact } from "@/lib/platform/db/transact";
import { recordChange } from "@/lib/platform/events/log";
import { rememberSecret } from "@/lib/platform/masking";
import { seal, unseal } from "@/lib/platform/secrets";
import { openEach } from "@/lib/platform/stored-secrets";
import type { HarnessGrant } from "@/prisma/generated/client";
import { type GrantChange, type GrantView, MOST_CREDENTIALS } from "./schema";

export type Grant = Omit<GrantView, "credentials"> & { credentials: Record<string, string> };

export const NO_GRANT: Grant = { credentials: {}, allowed_hosts: [], readable_paths: [], in_simulations: false };

const texts = z.array(z.string());
const secrets = z.record(z.string(), z.string());

/** Whatever is opened is masked from then on. */
function openGrant(row: HarnessGrant): Grant {
  const credentials = fromJson(secrets, unseal(row.credentials));
  Object.values(credentials).forEach(rememberSecret);
  return {
    credentials,
    allowed_hosts: fromJson(texts, row.allowedHosts),
    readable_paths: fromJson(texts, row.readablePaths),
    in_simulations: row.inSimulations,
  };
}

export async function loadGrant(reader: Reader, agentId: string): Promise<Grant> {
  const agent = await reader.agent.findUnique({ where: { id: agentId }, select: { grant: true } });
  const { grant } = found(agent, "agent", agentId);
  return grant ? openGrant(grant) : NO_GRANT;
}

export async function rememberGrantedSecrets(): Promise<void> {
  const rows = (await db().harnessGrant.findMany()).map((row) => ({ ...row, id: row.agentId }));
  openEach("agent", rows, openGrant);
}

export function showGrant(grant: Grant): GrantView {
  return { ...grant, credentials: Object.keys(grant.credentials).sort() };
}

export function changeGrant(actor: Actor, { id, ...change }: GrantChange): Promise<Grant> {
  return transact(async (tx) => {
    const before = await loadGrant(tx, id);
    const credentials = Object.entries({ ...before.credentials, ...change.credentials }).filter(([, value]) => value);
    if (credentials.length > MOST_CREDENTIALS) {
      throw new ReinsError("invalid_input", `credentials: An agent can have ${MOST_CREDENTIALS}. Remove some.`);
    }
    const row = {
      credentials: seal(JSON.stringify(Object.fromEntries(credentials))),
      allowedHosts: JSON.stringify(change.allowed_hosts ?? before.allowed_hosts),
      readablePaths: JSON.stringify(change.readable_paths ?? before.readable_paths),
      inSimulations: change.in_simulations ?? before.in_simulations,
    };
    recordChange(tx, actor, { kind: "harness", id, action: "updated" });
    return openGrant(
      await tx.harnessGrant.upsert({ where: { agentId: id }, create: { agentId: id, ...row }, update: row }),
    );
  });
}
