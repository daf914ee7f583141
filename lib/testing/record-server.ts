import type { IncomingMessage, ServerResponse } from "node:http";
import { text } from "node:stream/consumers";
import { parse, stringify } from "lossless-json";
import { z } from "zod";
import { serveOnLoopback } from "./loopback";

/** A status to answer with, or what to do with the connection in place of an answer. */
export type Fault = number | "drop" | "hang";

export type TestRecord = {
  url: string;
  /** Its fields as JSON text. */
  json(): string;
  /** Someone else's edit. */
  edit(json: string): void;
  /** Every PATCH that has arrived, whatever came of it. */
  patches: string[];
  /** How many requests have been left with no answer. */
  hanging: number;
  /** The Authorization header of the last request. */
  authorization?: string;
  /** Stands in for the real ETag. Null sends none. */
  etag?: string | null;
  /** Each lasts until it is taken away. */
  faults: { read?: Fault; beforeWrite?: Fault; afterWrite?: Fault; readBack?: Fault };
  /** Runs as a PATCH arrives, before its If-Match is judged. */
  onPatch?: () => void;
};

export type RecordServer = { add(json: string): TestRecord; close(): Promise<void> };

type Entry = { record: TestRecord; fields: Map<string, unknown>; version: number };

const object = z.record(z.string(), z.unknown());

const patch = z.array(
  z.object({ op: z.enum(["add", "replace", "remove"]), path: z.string(), value: z.unknown().optional() }),
);

function inject(fault: Fault, record: TestRecord, response: ServerResponse): void {
  if (fault === "drop") {
    response.destroy();
  } else if (fault === "hang") {
    record.hanging += 1;
  } else {
    response.writeHead(fault, { location: "/elsewhere" }).end();
  }
}

function applyPatch({ fields }: Entry, body: string): boolean {
  return patch.parse(parse(body)).every(({ op, path, value }) => {
    const field = path.slice(1).replaceAll("~1", "/").replaceAll("~0", "~");
    if (op === "remove") {
      return fields.delete(field);
    }
    return (op === "add" || fields.has(field)) && fields.set(field, value);
  });
}

async function write(entry: Entry, request: IncomingMessage): Promise<Fault> {
  const { patches, faults, onPatch } = entry.record;
  const body = await text(request);
  patches.push(body);
  onPatch?.();
  if (faults.beforeWrite) {
    return faults.beforeWrite;
  }
  if (request.headers["content-type"] !== "application/json-patch+json") {
    return 415;
  }
  if (request.headers["if-match"] !== `"${entry.version}"`) {
    return 412;
  }
  entry.version += 1;
  return applyPatch(entry, body) ? (faults.afterWrite ?? 204) : 422;
}

function read({ record, version }: Entry, response: ServerResponse): void {
  const { faults, patches, etag = `"${version}"` } = record;
  const fault = faults.read ?? (patches.length > 0 ? faults.readBack : undefined);
  if (fault) {
    inject(fault, record, response);
  } else {
    response.writeHead(200, { "content-type": "application/json", ...(etag && { etag }) }).end(record.json());
  }
}

/** JSON records on loopback that take JSON Patch under If-Match, and can fail at each point of a write. */
export async function startRecordServer(): Promise<RecordServer> {
  const entries: Entry[] = [];
  const { url, close } = await serveOnLoopback(async (request, response) => {
    const entry = entries[Number(request.url?.slice(1))];
    if (!entry) {
      response.writeHead(404).end();
      return;
    }
    entry.record.authorization = request.headers.authorization;
    if (request.method === "PATCH") {
      inject(await write(entry, request), entry.record, response);
    } else {
      read(entry, response);
    }
  });

  function add(json: string): TestRecord {
    const record: TestRecord = {
      url: `${url}/${entries.length}`,
      json: () => stringify(Object.fromEntries(entry.fields)) ?? "",
      edit(edited) {
        entry.fields = new Map([...entry.fields, ...Object.entries(object.parse(parse(edited)))]);
        entry.version += 1;
      },
      patches: [],
      hanging: 0,
      faults: {},
    };
    const entry: Entry = { record, fields: new Map(), version: 0 };
    entries.push(entry);
    record.edit(json);
    return record;
  }

  return { add, close };
}
