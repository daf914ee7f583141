import { me, tokenOperations } from "@/lib/access/operations";
import { providerOperations } from "@/lib/models/operations";
import { projectOperations } from "@/lib/projects/operations";
import { proofOperations } from "@/lib/proofs/operations";

/** Every operation. REST, OpenAPI and RPC all derive from this one table. */
export const router = {
  me,
  tokens: tokenOperations,
  providers: providerOperations,
  projects: projectOperations,
  proofs: proofOperations,
};

export type Router = typeof router;
