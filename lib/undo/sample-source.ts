import { db } from "@/lib/platform/db/connection";
import { transact } from "@/lib/platform/db/transact";
import type { Fetch } from "@/lib/platform/http/guarded-fetch";
import { sha256 } from "@/lib/platform/secrets";

function etagOf(text: string): string {
  return `"${sha256(text).slice(0, 16)}"`;
}

/** Serves the sample's document from its own row, with the conditional write that a WebDAV server has. */
export function sampleFetch(id: string): Fetch {
  return async (_url, { method, headers, body } = {}) => {
    const text = (await db().resource.findUnique({ where: { id } }))?.sampleText;
    if (typeof text !== "string") {
      return new Response(null, { status: 404 });
    }
    if (method !== "PUT") {
      return new Response(text, { headers: { etag: etagOf(text) } });
    }
    if (new Headers(headers).get("if-match") !== etagOf(text)) {
      return new Response(null, { status: 412 });
    }
    const { count } = await transact((tx) =>
      tx.resource.updateMany({ where: { id, sampleText: text }, data: { sampleText: String(body) } }),
    );
    return new Response(null, { status: count === 1 ? 204 : 412 });
  };
}
