import { NextRequest } from "next/server";
import { authHandlers } from "@/lib/access/session";
import { config } from "@/lib/platform/config";
import { errorBody, toApiError } from "./errors";
import { readBody } from "./read-body";

/** next-auth's own routes. It takes its origin from the request's URL, where Next puts the listening address. */
export async function handleAuth(request: Request): Promise<Response> {
  const { method, headers } = request;
  const { pathname, search } = new URL(request.url);
  const origin = config().publicUrl ?? `http://${headers.get("host")}`;
  try {
    const body = method === "POST" ? await readBody(request) : null;
    return await authHandlers.POST(new NextRequest(origin + pathname + search, { method, headers, body }));
  } catch (cause) {
    const error = toApiError(cause);
    return Response.json(errorBody(error), { status: error.status });
  }
}
