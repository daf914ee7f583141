import { me, tokenOperations } from "@/lib/access/operations";

/** Every operation. REST, OpenAPI and RPC all derive from this one table. */
export const router = {
  me,
  tokens: tokenOperations,
};

export type Router = typeof router;
