import canonicalize from "canonicalize";

function wellFormed(_key: string, value: unknown): unknown {
  if (typeof value === "object" && value !== null && !Array.isArray(value)) {
    return Object.fromEntries(Object.entries(value).map(([key, part]) => [key.toWellFormed(), part]));
  }
  return typeof value === "string" ? value.toWellFormed() : value;
}

/** RFC 8785. It forbids a lone surrogate, so that becomes U+FFFD, as it does wherever else text turns into UTF-8. */
export function canonicalJson(value: object): string {
  return canonicalize(JSON.parse(JSON.stringify(value, wellFormed))) ?? "";
}
