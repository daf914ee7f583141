import { z } from "zod";
import { jobKind } from "@/lib/platform/jobs/enqueue";

const refusal = z.object({ proposalId: z.string(), cause: z.enum(["checks_failed", "rejected", "reverted"]) });

export type Refusal = z.infer<typeof refusal>;

/** An agent's work was found wanting: by a required check, by a person's Reject, or by a revert that has landed. */
export const proposalRefusedJob = jobKind("proposal.refused", refusal);
