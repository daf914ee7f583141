import { plural } from "@/lib/base/text";
import { ledgers } from "@/lib/models/budget/ledgers";
import { db } from "@/lib/platform/db/connection";
import type { Entry } from "./entry";

/** An agent's pending checks are one item, however many. Each revert is its own, since bad work got as far as landing. */
export async function regressionEntries(): Promise<Entry[]> {
  const checks = await db().regressionCheck.findMany({
    where: { status: "pending" },
    orderBy: { id: "asc" },
    omit: { input: true, expectation: true, faults: true, reason: true },
  });
  const groups = new Map<string, { first: (typeof checks)[number]; runIds: string[] }>();
  for (const check of checks) {
    const key = check.cause === "reverted" ? `${check.agentId} ${check.proposalId}` : check.agentId;
    groups.getOrInsert(key, { first: check, runIds: [] }).runIds.push(check.runId);
  }
  return [...groups.values()].map(({ first: { id, agentId, title, cause, scripted, createdAt }, runIds }) => ({
    id,
    kind: "regression",
    ...(cause === "reverted"
      ? {
          title: `Reverted: ${title}`,
          reason: `Work by ${agentId} landed and was then reverted. Its release may be at fault. Complete the check that it left.`,
        }
      : {
          title: runIds.length === 1 ? title : `${plural(runIds.length, "regression check")} of ${agentId}`,
          reason: `Accept a check to hold each later release of ${agentId} to it.`,
        }),
    url: runIds.length === 1 ? `/regression-checks/${id}` : `/regression-checks?agent=${agentId}&status=pending`,
    goal_id: null,
    permission: "regressions.decide",
    scripted,
    since: createdAt,
    ledgers: [...new Set(runIds)].map(ledgers.run),
  }));
}
