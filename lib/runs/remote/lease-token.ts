import { createHmac, timingSafeEqual } from "node:crypto";
import { ReinsError } from "@/lib/base/errors";
import { db } from "@/lib/platform/db/connection";
import { deriveKey } from "@/lib/platform/secrets";
import type { Run } from "@/prisma/generated/client";

export const LEASE_PREFIX = "lease.";

/** Good for one run's files, and only until that run's version moves on. */
export function leaseToken({ id, version }: Pick<Run, "id" | "version">): string {
  const seal = createHmac("sha256", deriveKey("leases")).update(`${id}.${version}`).digest("hex");
  return `${LEASE_PREFIX}${id}.${seal}`;
}

export async function leasedRun(token: string): Promise<Run> {
  const run = await db().run.findUnique({ where: { id: token.split(".")[1] ?? "" } });
  const [given, current] = [Buffer.from(token), Buffer.from(run ? leaseToken(run) : "")];
  if (!run || given.length !== current.length || !timingSafeEqual(given, current)) {
    throw new ReinsError("forbidden", "This lease has ended, or was never given.");
  }
  return run;
}
