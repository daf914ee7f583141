// What REST and RPC share: who is calling, how a body is read, idempotency, and how errors and streams leave.
import { mapEventIterator } from "@orpc/client";
import { type AnyProcedure, ORPCError, ValidationError } from "@orpc/server";
import type { StandardHandlerOptions } from "@orpc/server/standard";
import { type Actor, requirePermission } from "@/lib/access/actor";
import { authenticate } from "@/lib/access/authenticate";
import type { OperationContext } from "@/lib/access/operation";
import { whileAdmitted } from "@/lib/access/while-admitted";
import { ReinsError } from "@/lib/base/errors";
import type { LineOf } from "@/lib/base/issues";
import { CLI_AGENT } from "./addresses";
import { describeInput } from "./describe-input";
import { type ApiError, toApiError } from "./errors";
import { oncePerKey } from "./idempotency";
import { readJson } from "./read-body";

/** `lineOf` is set once the body has been read. */
export type CallContext = OperationContext & { request: Request; lineOf?: LineOf };

export type Adapter = (request: Request) => Promise<Response>;

function throwApiError(error: unknown): never {
  throw toApiError(error);
}

function isStream(output: unknown): output is AsyncIteratorObject<unknown> {
  return typeof output === "object" && output !== null && Symbol.asyncIterator in output && "next" in output;
}

export async function refusingBadInput(
  procedure: AnyProcedure,
  call: () => Promise<unknown>,
  lineOf?: LineOf,
): Promise<unknown> {
  try {
    return await call();
  } catch (error) {
    if (error instanceof ORPCError && error.code === "BAD_REQUEST" && error.cause instanceof ValidationError) {
      throw new ReinsError("invalid_input", describeInput(procedure["~orpc"].inputSchema, error.cause.issues, lineOf));
    }
    throw error;
  }
}

export function handlerOptions(): StandardHandlerOptions<CallContext> {
  return {
    interceptors: [
      ({ next, ...call }) => {
        const body = async (): Promise<unknown> => {
          const { value, lineOf } = await readJson(call.context.request).catch(throwApiError);
          call.context.lineOf = lineOf;
          return value;
        };
        return next({ ...call, request: { ...call.request, body } });
      },
    ],
    clientInterceptors: [
      async ({ next, ...call }) => {
        const { signal, context } = call;
        const ending = new AbortController();
        signal?.addEventListener("abort", () => ending.abort(signal.reason));
        if (signal?.aborted) {
          ending.abort(signal.reason);
        }
        const output: unknown = await next({ ...call, signal: ending.signal }).catch(throwApiError);
        if (!isStream(output)) {
          return output;
        }
        const caller = { actor: context.actor, headers: context.request.headers };
        return mapEventIterator(whileAdmitted(output, caller, ending), {
          value: async (value) => value,
          // A stream ends in an error when its listener leaves, and that is no fault.
          error: async (error) => (signal?.aborted ? error : toApiError(error)),
        });
      },
      async ({ next, context: { actor, request, lineOf }, procedure, path, input }) => {
        const { route, meta } = procedure["~orpc"];
        const key = request.headers.get("idempotency-key");
        const call = (): Promise<unknown> => refusingBadInput(procedure, next, lineOf);
        if (key === null || route.method === "GET") {
          return call();
        }
        // A replay never reaches the operation's own check.
        requirePermission(actor, meta.permission);
        return oncePerKey(actor, key, { path, input }, call);
      },
    ],
  };
}

/** `reins` has the rights of any other holder of the token, so its own word for what it is will do. */
async function callerOf({ headers }: Request): Promise<Actor> {
  const actor = await authenticate(headers);
  const isCli = actor.via === "api" && headers.get("user-agent")?.startsWith(`${CLI_AGENT}/`);
  return isCli ? { ...actor, via: "cli" } : actor;
}

export function adapter(
  answer: (context: CallContext) => Promise<Response>,
  encodeError: (error: ApiError) => unknown,
): Adapter {
  return async (request) => {
    try {
      return withApiHeaders(await answer({ actor: await callerOf(request), request }));
    } catch (cause) {
      const error = toApiError(cause);
      return withApiHeaders(Response.json(encodeError(error), { status: error.status }));
    }
  };
}

function withApiHeaders(response: Response): Response {
  const { headers } = response;
  headers.set("cache-control", "no-store");
  if (headers.get("content-type") === "text/event-stream") {
    // Compression and nginx would each hold events back until a buffer fills.
    headers.append("cache-control", "no-transform");
    headers.set("x-accel-buffering", "no");
  }
  if (response.status === 401) {
    headers.set("www-authenticate", "Bearer");
  }
  return response;
}
