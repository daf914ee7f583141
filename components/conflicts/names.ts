import type { ConflictView } from "@/lib/proposals/conflicts/schema";

export function nameOfConflict(kind: ConflictView["kind"], targetBranch: string): string {
  return { task: "Task Conflict", candidate: "Candidate Conflict", target: `Conflict with ${targetBranch}` }[kind];
}
