import { OpenAPIHandler } from "@orpc/openapi/fetch";
import type { AnyRouter } from "@orpc/server";
import { ReinsError } from "@/lib/base/errors";
import { type Adapter, adapter, handlerOptions } from "./adapter";
import { REST_PREFIX } from "./addresses";
import { withMarkedCursors } from "./cursors";
import { errorBody } from "./errors";
import { describeApi } from "./openapi";

const DOCUMENT_PATH = `${REST_PREFIX}/openapi.json`;

export function restAdapter(router: AnyRouter): Adapter {
  const { interceptors, clientInterceptors = [] } = handlerOptions();
  const handler = new OpenAPIHandler(router, {
    interceptors,
    clientInterceptors: [
      ...clientInterceptors,
      ({ next, ...call }) => withMarkedCursors(call.procedure, call.input, (input) => next({ ...call, input })),
    ],
    customErrorResponseBodyEncoder: errorBody,
  });
  let document: Promise<unknown> | undefined;
  return adapter(async (context) => {
    const { request } = context;
    const route = `${request.method} ${new URL(request.url).pathname}`;
    if (route === `GET ${DOCUMENT_PATH}`) {
      document ??= describeApi(router);
      return Response.json(await document);
    }
    const { response } = await handler.handle(request, { prefix: REST_PREFIX, context });
    if (!response) {
      throw new ReinsError("not_found", `There is no route ${route}. ${DOCUMENT_PATH} lists them all.`);
    }
    return response;
  }, errorBody);
}
