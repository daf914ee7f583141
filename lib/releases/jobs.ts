import { z } from "zod";
import { jobKind } from "@/lib/platform/jobs/enqueue";

/** A canary's oldest undecided draw may be overdue by now. */
export const drawsOverdueJob = jobKind("canary.overdue", z.object({ releaseId: z.string(), at: z.number() }));

export function canaryQueue(agentId: string): string {
  return `canary:${agentId}`;
}
