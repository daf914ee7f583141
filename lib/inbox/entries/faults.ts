import { db } from "@/lib/platform/db/connection";
import type { Entry } from "./entry";

export async function faultEntries(): Promise<Entry[]> {
  const jobs = await db().job.findMany({ where: { failedAt: { not: null } } });
  return jobs.map(({ id, kind, error, runAt, failedAt }) => ({
    id,
    kind: "fault",
    title: `Reins could not finish a step (${kind})`,
    reason: error ?? "",
    url: "/",
    goal_id: null,
    permission: "goals.write",
    scripted: false,
    since: failedAt ?? runAt,
  }));
}
