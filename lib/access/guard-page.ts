import { NextResponse } from "next/server";
import { config } from "@/lib/platform/config";
import { randomSecret } from "@/lib/platform/secrets";
import { pagePolicy } from "./page-policy";
import { isCrossSite, signInPath } from "./same-site";
import { sessionActor } from "./session-cookie";

/** Tells a page which path was asked for, which Next does not. */
export const PATH_HEADER = "x-reins-path";

const POLICY_HEADER = "content-security-policy";

const OPEN_PAGES = new Set(["/sign-in", "/setup", "/join", "/reset-password"]);

/** Runs before every page, so a page that forgets to ask who is there is closed all the same. */
export async function guardPage(request: Request): Promise<Response> {
  const url = new URL(request.url);
  url.searchParams.delete("_rsc");
  const path = url.pathname + url.search;
  if (request.method === "POST" && isCrossSite(request.headers)) {
    return new Response("This request came from another site. Use Reins's own pages.", { status: 403 });
  }
  if (!OPEN_PAGES.has(url.pathname) && !(await sessionActor(request.headers))) {
    // Next makes a redirect to the request's own origin relative, so the browser keeps its host name.
    return NextResponse.redirect(new URL(signInPath(path), url), request.method === "POST" ? 303 : 307);
  }
  const headers = new Headers(request.headers);
  headers.set(PATH_HEADER, path);
  // Next checks a server action's Origin against these, next-auth builds callback URLs from them, and many proxies send neither.
  const { publicUrl } = config();
  if (headers.get("origin") === publicUrl) {
    const { host, protocol } = new URL(publicUrl);
    headers.set("x-forwarded-host", host);
    headers.set("x-forwarded-proto", protocol.slice(0, -1));
  }
  // Next reads the nonce for its scripts from the request's copy.
  const policy = pagePolicy(randomSecret());
  headers.set(POLICY_HEADER, policy);
  return NextResponse.next({ request: { headers }, headers: { [POLICY_HEADER]: policy } });
}
