import { signInProviders } from "./sign-in-providers";

/** A script runs only if Next gave it this answer's nonce, or such a script loaded it. */
export function pagePolicy(nonce: string): string {
  // React's development build rebuilds the server's stack traces with eval.
  const forDevelopment = process.env.NODE_ENV === "development" ? " 'unsafe-eval'" : "";
  // A sign-in form that is sent before its script has loaded is answered with a redirect to the provider.
  const providers = signInProviders().map(({ issuer }) => new URL(issuer).origin);
  return [
    "default-src 'self'",
    // The diff viewer's highlighter is WebAssembly. This allows no eval of JavaScript.
    `script-src 'nonce-${nonce}' 'strict-dynamic' 'wasm-unsafe-eval'${forDevelopment}`,
    // The editor, the graphs and the diff viewer write style attributes and elements.
    "style-src 'self' 'unsafe-inline'",
    "img-src 'self' data:",
    "worker-src 'self'",
    "frame-src 'none'",
    "frame-ancestors 'none'",
    "object-src 'none'",
    "base-uri 'none'",
    ["form-action 'self'", ...providers].join(" "),
  ].join("; ");
}
