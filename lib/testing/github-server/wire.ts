import { createHash } from "node:crypto";
import type { IncomingMessage, ServerResponse } from "node:http";

export type Answer = { status?: number; headers?: Record<string, string>; body: unknown };

export function refusal(status: number, message: string, headers: Record<string, string> = {}): Answer {
  return { status, headers, body: { message, documentation_url: "https://docs.github.com/rest" } };
}

/** The hourly allowance is spent until `reset`, in seconds since 1970. */
export function primaryLimit(reset: number): Answer {
  return refusal(403, "API rate limit exceeded.", { "x-ratelimit-remaining": "0", "x-ratelimit-reset": `${reset}` });
}

export function secondaryLimit(seconds: number): Answer {
  return refusal(429, "You have exceeded a secondary rate limit.", { "retry-after": `${seconds}` });
}

export function paged<Item>(url: URL, items: Item[], wrap: (page: Item[]) => unknown = (page) => page): Answer {
  const size = Math.min(Number(url.searchParams.get("per_page") ?? 30), 100);
  const page = Number(url.searchParams.get("page") ?? 1);
  const last = Math.ceil(items.length / size);
  const link = Object.entries({ next: page + 1, last }).map(([relation, number]) => {
    const other = new URL(url);
    other.searchParams.set("page", `${number}`);
    return `<${other}>; rel="${relation}"`;
  });
  return {
    headers: page < last ? { link: link.join(", ") } : {},
    body: wrap(items.slice((page - 1) * size, page * size)),
  };
}

/** Answers 304 to a GET that names the body's ETag. Returns the status. */
export function send(request: IncomingMessage, response: ServerResponse, { status = 200, ...answer }: Answer): number {
  const text = JSON.stringify(answer.body);
  const etag = `W/"${createHash("sha256").update(text).digest("hex")}"`;
  const isKnown = status === 200 && request.method === "GET" && request.headers["if-none-match"] === etag;
  response.writeHead(isKnown ? 304 : status, {
    "content-type": "application/json; charset=utf-8",
    "x-ratelimit-limit": "5000",
    "x-ratelimit-remaining": "4999",
    "x-ratelimit-reset": `${Math.floor(Date.now() / 1000) + 3600}`,
    etag,
    ...answer.headers,
  });
  response.end(isKnown ? undefined : text);
  return response.statusCode;
}
