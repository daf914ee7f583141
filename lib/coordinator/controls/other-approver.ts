import type { Actor } from "@/lib/access/actor";
import { ReinsError } from "@/lib/base/errors";
import { approvalRefusal } from "@/lib/proposals/approval-refusal";
import type { Turn } from "../turn";

export async function requireOtherApprover({ tx, goal }: Turn, actor: Actor): Promise<void> {
  const refusal = await approvalRefusal(tx, goal, actor.id);
  if (refusal) {
    throw new ReinsError("forbidden", refusal);
  }
}
