import { transitions } from "@/lib/base/transitions";
import type { ProposalStatus } from "@/prisma/generated/enums";

/** `approved` follows itself as a countdown ends or a landing waits, and goes back to `pending` on Hold. */
export const proposalStates = transitions<ProposalStatus>("proposal", {
  checks_failed: [],
  pending: ["pending", "approved", "rejected", "superseded"],
  approved: ["approved", "pending", "applied", "conflicted", "rejected", "superseded"],
  conflicted: ["rejected", "superseded"],
  applied: ["reverted"],
  rejected: [],
  superseded: [],
  reverted: [],
});

/** The statuses in which a proposal still stands for its unit's work. */
export const undecided: ProposalStatus[] = ["pending", "approved", "conflicted"];
