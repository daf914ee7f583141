import { createORPCClient, ORPCError, onError } from "@orpc/client";
import { RPCLink } from "@orpc/client/fetch";
import type { InferRouterInputs, InferRouterOutputs, RouterClient } from "@orpc/server";
import { createTanstackQueryUtils } from "@orpc/tanstack-query";
import type { Router } from "@/lib/api/router";

export type Inputs = InferRouterInputs<Router>;
export type Outputs = InferRouterOutputs<Router>;

function signInWhenSignedOut(error: unknown): void {
  if (error instanceof ORPCError && error.status === 401) {
    const next = window.location.pathname + window.location.search;
    window.location.assign(`/sign-in?${new URLSearchParams({ next })}`);
  }
}

export const client: RouterClient<Router> = createORPCClient(
  new RPCLink({ url: () => `${window.location.origin}/api/rpc`, interceptors: [onError(signInWhenSignedOut)] }),
);

/** Options for React Query: `useQuery(api.goals.get.queryOptions({ input }))`. */
export const api = createTanstackQueryUtils(client);
