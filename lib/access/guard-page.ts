import { NextResponse } from "next/server";
import { config } from "@/lib/platform/config";
import { signInPath } from "./same-site";
import { sessionActor } from "./session-cookie";

/** Tells a page which path was asked for, which Next does not. */
export const PATH_HEADER = "x-reins-path";

const OPEN_PAGES = new Set(["/sign-in", "/setup"]);

/** Runs before every page, so a page that forgets to ask who is there is closed all the same. */
export async function guardPage(request: Request): Promise<Response> {
  const url = new URL(request.url);
  url.searchParams.delete("_rsc");
  const path = url.pathname + url.search;
  if (!OPEN_PAGES.has(url.pathname) && !(await sessionActor(request.headers))) {
    // Next makes a redirect to the request's own origin relative, so the browser keeps its host name.
    return NextResponse.redirect(new URL(signInPath(path), url), request.method === "POST" ? 303 : 307);
  }
  const headers = new Headers(request.headers);
  headers.set(PATH_HEADER, path);
  // Next refuses a server action whose Origin is not this header's host, and many proxies do not send it.
  const { publicUrl } = config();
  if (headers.get("origin") === publicUrl) {
    headers.set("x-forwarded-host", new URL(publicUrl).host);
  }
  return NextResponse.next({ request: { headers } });
}
