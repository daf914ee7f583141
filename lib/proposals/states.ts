import { transitions } from "@/lib/base/transitions";
import type { ProposalStatus } from "@/prisma/generated/enums";

/**
 * `approved` follows itself as a countdown ends or a landing waits, and goes back to `pending` on Hold.
 * Landed work changes place when the candidate is promoted or rebuilt, and is `applied` again if its revert is dropped.
 */
export const proposalStates = transitions<ProposalStatus>("proposal", {
  checks_failed: [],
  pending: ["pending", "approved", "rejected", "superseded"],
  approved: ["approved", "pending", "applied", "conflicted", "checks_failed", "rejected", "superseded"],
  conflicted: ["rejected", "superseded"],
  applied: ["applied", "reverted"],
  rejected: [],
  superseded: [],
  reverted: ["reverted", "applied"],
});

/** The statuses in which a proposal still stands for its unit's work. */
export const undecided: ProposalStatus[] = ["pending", "approved", "conflicted"];

export const HELD_BY_FREEZE =
  "An agent that wrote or reviewed this is frozen. It lands once a person approves it, or the freeze is lifted.";
