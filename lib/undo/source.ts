import { setTimeout as sleep } from "node:timers/promises";
import { messageOf, ReinsError } from "@/lib/base/errors";
import { limits } from "@/lib/base/limits";
import { type Fetch, guardedFetch } from "@/lib/platform/http/guarded-fetch";
import { maskSecrets } from "@/lib/platform/masking";
import type { Resource } from "@/prisma/generated/client";
import { jsonPatch, type Values } from "./edits";
import { fieldTexts, parseObject } from "./exact-json";
import { authorizationOf, fieldsOf } from "./resource";
import { sampleFetch } from "./sample-source";
import type { Edit } from "./schema";

export type Snapshot = { values: Values; bytes: number; etag: string | null; mediaType: string | null };

/** A snapshot that a conditional write can name. */
export type Version = Snapshot & { etag: string };

const STRONG_ETAG = /^"[^"]*"$/;

/** Apache calls a file's ETag weak until the file is a second old. */
const WEAK_ETAG_MS = 1100;

/** The system that holds a resource. It is the only code that sees the credential. */
export class Source {
  readonly #fetch: Fetch;
  readonly #headers: Record<string, string>;

  constructor(
    private readonly resource: Resource,
    private readonly signal?: AbortSignal,
  ) {
    const { id, allowPrivateHost, sampleText } = resource;
    const guard = { allowPrivateHost, timeoutMs: limits.resourceRequestMs, maxBytes: limits.resourceBytes };
    const authorization = authorizationOf(resource);
    this.#fetch = sampleText === null ? guardedFetch(guard) : sampleFetch(id);
    // Compression changes an ETag into one that no write matches.
    this.#headers = { "accept-encoding": "identity", "user-agent": "Reins", ...(authorization && { authorization }) };
  }

  async read(): Promise<Snapshot> {
    try {
      return await this.#get();
    } catch (error) {
      this.signal?.throwIfAborted();
      const cause = maskSecrets(messageOf(error));
      throw new ReinsError("conflict", `Resource "${this.resource.id}" could not be read: ${cause}.`);
    }
  }

  async readVersion(): Promise<Version> {
    let snapshot = await this.read();
    if (snapshot.etag?.startsWith("W/")) {
      await sleep(WEAK_ETAG_MS, undefined, { signal: this.signal });
      snapshot = await this.read();
    }
    const { etag } = snapshot;
    if (etag === null || !STRONG_ETAG.test(etag)) {
      const given = etag === null ? "no ETag" : `${etag.startsWith("W/") ? "a weak" : "an unquoted"} ETag`;
      throw new ReinsError(
        "conflict",
        `Resource "${this.resource.id}" answers with ${given}, so a write could overwrite someone else's edit. Have its server send a strong ETag and honour If-Match.`,
      );
    }
    return { ...snapshot, etag };
  }

  /** Sends one conditional write, and answers its HTTP status. */
  async write(edits: Edit[], { etag, mediaType }: Pick<Version, "etag" | "mediaType">): Promise<number> {
    const { method, type, body } =
      this.resource.kind === "json_record"
        ? { method: "PATCH", type: "application/json-patch+json", body: jsonPatch(edits) }
        : { method: "PUT", type: mediaType ?? "text/plain; charset=utf-8", body: edits[0]?.after };
    const headers = { ...this.#headers, "if-match": etag, "content-type": type };
    const response = await this.#fetch(this.resource.url, { method, headers, body, signal: this.signal });
    await response.body?.cancel().catch(() => undefined);
    return response.status;
  }

  async #get(): Promise<Snapshot> {
    const { kind, url } = this.resource;
    const accept = kind === "json_record" ? "application/json" : "*/*";
    const headers = { ...this.#headers, accept, "cache-control": "no-cache" };
    const response = await this.#fetch(url, { headers, signal: this.signal });
    if (response.status !== 200) {
      await response.body?.cancel();
      throw new Error(describeStatus(response.status));
    }
    const bytes = await response.arrayBuffer();
    const text = new TextDecoder("utf-8", { fatal: true, ignoreBOM: kind === "webdav_text" }).decode(bytes);
    return {
      values: kind === "json_record" ? this.#namedFields(text) : new Map([[null, text]]),
      bytes: bytes.byteLength,
      etag: response.headers.get("etag"),
      mediaType: response.headers.get("content-type"),
    };
  }

  /** A parser's message can quote the record, and the fields that were not named are not for anyone here to see. */
  #namedFields(json: string): Values {
    const named = fieldsOf(this.resource);
    try {
      return new Map([...fieldTexts(parseObject(json))].filter(([field]) => named.includes(field)));
    } catch {
      throw new Error(`its answer is not a JSON object with distinct keys and at most ${limits.nestingDepth} levels`);
    }
  }
}

export function describeStatus(status: number): string {
  const answered = `it answered HTTP ${status}`;
  if (status >= 300 && status < 400) {
    return `${answered}, and Reins follows no redirect. Register the address that it leads to`;
  }
  if (status === 401 || status === 403) {
    return `${answered}. Check its credential`;
  }
  return status === 412 ? `${answered}, since it has been edited after the preview` : answered;
}
