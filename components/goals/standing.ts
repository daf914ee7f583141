import { SHORT_HASH } from "@/components/diffs/describe-file";
import type { GoalSummary } from "@/lib/goals/schema";

export function isUnderWay({ status }: GoalSummary): boolean {
  return status === "running" || status === "waiting";
}

export function shortCommit(commit: string): string {
  return commit.slice(0, SHORT_HASH);
}
