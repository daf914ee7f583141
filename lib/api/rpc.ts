import type { AnyRouter } from "@orpc/server";
import { RPCHandler } from "@orpc/server/fetch";
import { StrictGetMethodPlugin } from "@orpc/server/plugins";
import { ReinsError } from "@/lib/base/errors";
import { type Adapter, adapter, type CallContext, handlerOptions } from "./adapter";
import { toApiError } from "./errors";

const POST_ONLY = new ReinsError("invalid_input", "Send this operation as a POST.");

export function rpcAdapter(router: AnyRouter): Adapter {
  const handler = new RPCHandler<CallContext>(router, {
    ...handlerOptions(),
    strictGetMethodPluginEnabled: false,
    plugins: [new StrictGetMethodPlugin({ error: toApiError(POST_ONLY) })],
  });
  return adapter(
    async (context) => {
      const { request } = context;
      // Next sends HEAD to the GET route, and the plugin would take it for a write.
      if (request.method === "HEAD") {
        throw POST_ONLY;
      }
      const { response } = await handler.handle(request, { prefix: "/api/rpc", context });
      if (!response) {
        throw new ReinsError("not_found", "This server has no such operation. Reload the page.");
      }
      return response;
    },
    (error) => ({ json: error.toJSON() }),
  );
}
