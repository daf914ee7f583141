export { guardPage as proxy } from "@/lib/access/guard-page";

export const config = {
  // Everything but static assets and the routes that check their own callers. Next buffers the body of whatever matches.
  matcher:
    "/((?!_next/static/|api/(?:v1|rpc|mcp|git|metrics|auth|health)(?:/|$)|(?:icons/)?[\\w-]+\\.(?:ico|png|svg|webmanifest)$|sw\\.js$|offline\\.html$).*)",
};
