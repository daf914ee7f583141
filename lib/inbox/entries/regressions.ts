import { plural } from "@/lib/base/text";
import { db } from "@/lib/platform/db/connection";
import type { Entry } from "./entry";

/** An agent's pending checks are one item, however many. Each revert is its own, since bad work got as far as landing. */
export async function regressionEntries(): Promise<Entry[]> {
  const checks = await db().regressionCheck.findMany({
    where: { status: "pending" },
    orderBy: { id: "asc" },
    select: { id: true, agentId: true, title: true, cause: true, proposalId: true, scripted: true, createdAt: true },
  });
  const groups = new Map<string, { first: (typeof checks)[number]; count: number }>();
  for (const check of checks) {
    const key = check.cause === "reverted" ? `${check.agentId} ${check.proposalId}` : check.agentId;
    const group = groups.get(key) ?? { first: check, count: 0 };
    groups.set(key, { ...group, count: group.count + 1 });
  }
  return [...groups.values()].map(({ first: { id, agentId, title, cause, scripted, createdAt }, count }) => ({
    id,
    kind: "regression",
    ...(cause === "reverted"
      ? {
          title: `Reverted: ${title}`,
          reason: `Work by ${agentId} landed and was then reverted. Its release may be at fault. Complete the check that it left.`,
        }
      : {
          title: count === 1 ? title : `${plural(count, "regression check")} of ${agentId}`,
          reason: `Accept a check to hold each later release of ${agentId} to it.`,
        }),
    url: count === 1 ? `/regression-checks/${id}` : `/regression-checks?agent=${agentId}&status=pending`,
    goal_id: null,
    permission: "regressions.decide",
    scripted,
    since: createdAt,
  }));
}
