import { plural } from "@/lib/base/text";
import { db } from "@/lib/platform/db/connection";
import type { Entry } from "./entry";

/** A freeze pauses many units at once, and lifting it is one decision. */
export async function freezeEntries(): Promise<Entry[]> {
  const groups = await db().unit.groupBy({
    by: ["agentId"],
    where: { status: "paused", waitsFor: "unfreeze" },
    _count: true,
    _min: { updatedAt: true },
  });
  return groups.map(({ agentId, _count, _min }) => ({
    id: agentId ?? "",
    kind: "frozen",
    title: `${agentId} is frozen`,
    reason: `${plural(_count, "unit")} paused until the freeze is lifted.`,
    url: `/releases/${agentId}`,
    goal_id: null,
    permission: "releases.manage",
    scripted: false,
    since: _min.updatedAt ?? new Date(),
  }));
}
