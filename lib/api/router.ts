import { me, tokenOperations } from "@/lib/access/operations";
import { providerOperations } from "@/lib/models/operations";
import { proofOperations } from "@/lib/proofs/operations";

/** Every operation. REST, OpenAPI and RPC all derive from this one table. */
export const router = {
  me,
  tokens: tokenOperations,
  providers: providerOperations,
  proofs: proofOperations,
};

export type Router = typeof router;
