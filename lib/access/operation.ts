import { os, type ProcedureBuilder, type Route, type Schema } from "@orpc/server";
import { type Actor, requirePermission } from "./actor";
import { recordCall } from "./record-call";
import type { Permission } from "./roles";

export type OperationContext = { actor: Actor };

export type OperationMeta = { permission: Permission };

type Empty = Record<never, never>;
type Unset = Schema<unknown, unknown>;
type OperationBuilder = ProcedureBuilder<OperationContext, OperationContext, Unset, Unset, Empty, OperationMeta>;

/**
 * Starts the one declaration of an operation, from which REST, OpenAPI and RPC derive.
 * Go on with `.input()`, `.output()` and `.handler()`.
 */
export function operation(
  permission: Permission,
  route: Pick<Route, "successStatus"> & Required<Pick<Route, "method" | "path" | "summary">>,
): OperationBuilder {
  return os
    .$context<OperationContext>()
    .$meta<OperationMeta>({ permission })
    .route({ ...route, tags: route.path.split("/").slice(1, 2) })
    .use(({ context, next }) => {
      requirePermission(context.actor, permission);
      return next({ context });
    })
    .use(recordCall);
}
