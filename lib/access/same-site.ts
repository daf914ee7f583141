import { config } from "@/lib/platform/config";

const SOME_SITE = "http://site.invalid";

/** `target` as a path on this site, or the home page when it leads anywhere else. */
export function sameSitePath(target: string): string {
  const url = target.startsWith("/") && URL.canParse(target, SOME_SITE) ? new URL(target, SOME_SITE) : undefined;
  // "/.//host" resolves to the path "//host", which a browser would read as another site.
  if (url?.origin !== SOME_SITE || url.pathname.startsWith("//")) {
    return "/";
  }
  return url.pathname + url.search + url.hash;
}

export function signInPath(next: string): string {
  return `/sign-in?${new URLSearchParams({ next: sameSitePath(next) })}`;
}

/**
 * Whether a page of another origin made the request. Another port on the same host counts, since cookies
 * do not keep ports apart. Browsers send Sec-Fetch-Site only to HTTPS and loopback, and Origin with every write.
 */
export function isCrossSite(headers: Headers): boolean {
  const site = headers.get("sec-fetch-site");
  if (site !== null) {
    return site !== "same-origin" && site !== "none";
  }
  const origin = headers.get("origin");
  if (origin === null || origin === config().publicUrl) {
    return false;
  }
  return !URL.canParse(origin) || new URL(origin).host !== headers.get("host");
}
