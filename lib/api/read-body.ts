import { LosslessNumber } from "lossless-json";
import { z } from "zod";
import { ReinsError } from "@/lib/base/errors";
import type { LineOf } from "@/lib/base/issues";
import { formatBytes, limits } from "@/lib/base/limits";
import { mend } from "@/lib/base/mend";
import { parseLooseJson } from "@/lib/base/parse-json";
import { describeFinding, lineFinder } from "@/lib/base/read-document";
import { OverLimit, plainValue, TextFault, type Written, type WrittenScalar, writtenAt } from "@/lib/base/written";
import { experiment } from "@/lib/goals/experiment";
import { tasks } from "@/lib/goals/tasks";
import { REST_PREFIX } from "./addresses";

/** Its numbers are written to other systems, so they keep every digit. */
const EXACT_ROUTE = `${REST_PREFIX}/undo/changes`;

/** People keep these in files, so they are read as files are. The rest of a body must have the types that it is due. */
const filed = z.object({ tasks, experiment }).partial();

/** MCP holds an operation's input further in. */
const withFiled = filed.extend({ params: z.object({ arguments: filed.optional() }).optional() });

/** Refuses a body as soon as it is known to be over the limit, whether or not it declared its length. */
export async function readBody(request: Request): Promise<Buffer<ArrayBuffer>> {
  const { body } = request;
  if (body === null) {
    return Buffer.alloc(0);
  }
  const chunks: Uint8Array[] = [];
  let size = 0;
  if (Number(request.headers.get("content-length")) <= limits.requestBytes) {
    for await (const chunk of chunksOf(body)) {
      chunks.push(chunk);
      size += chunk.length;
      if (size > limits.requestBytes) {
        break;
      }
    }
    if (size <= limits.requestBytes) {
      return Buffer.concat(chunks);
    }
  }
  discard(body);
  throw new ReinsError("too_large", `The request is over the limit of ${formatBytes(limits.requestBytes)}. Send less.`);
}

/** A client that hangs up, as a browser does when it leaves a page, is no fault for the log. */
async function* chunksOf(body: ReadableStream<Uint8Array>): AsyncGenerator<Uint8Array> {
  try {
    yield* body.values({ preventCancel: true });
  } catch {
    throw new ReinsError("invalid_input", "The request was cut off before its end. Send it again.");
  }
}

/** Many clients read no answer until they have sent everything, so cancelling would hide the refusal from them. */
function discard(body: ReadableStream<Uint8Array>): void {
  body.pipeTo(new WritableStream()).catch(() => undefined);
}

function decode(bytes: Buffer): string {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw new ReinsError("invalid_input", "The body is not UTF-8 text. Send it as UTF-8.");
  }
}

function parse(json: string): Written {
  try {
    return parseLooseJson(json.trim() === "" ? "{}" : json);
  } catch (error) {
    if (!(error instanceof TextFault)) {
      throw error;
    }
    const cause = describeFinding({ line: lineFinder(json)(error.offset), message: error.message });
    const verdict = error instanceof OverLimit ? "is too much to read" : "is not valid JSON";
    throw new ReinsError("invalid_input", `The body ${verdict}. ${cause}`);
  }
}

function withEveryDigit({ value, spelling }: WrittenScalar): unknown {
  return typeof value === "number" ? new LosslessNumber(spelling) : value;
}

/** A body on one line has no line worth naming, and a field that it leaves out has none at all. */
function linesIn(json: string, written: Written): LineOf {
  const lineAt = lineFinder(json);
  return (path) => {
    const part = writtenAt(written, path);
    return part !== written && json.trim().includes("\n") ? lineAt(part.offset) : undefined;
  };
}

/** Every body is JSON, whatever its content type says. An empty one is an object with no fields. */
export async function readJson(request: Request): Promise<{ value: unknown; lineOf: LineOf }> {
  const json = decode(await readBody(request));
  const written = parse(json);
  if (written.kind !== "map") {
    throw new ReinsError("invalid_input", 'The body is not a JSON object. Send one, such as {"name": "value"}.');
  }
  const isExact = new URL(request.url).pathname === EXACT_ROUTE;
  const value = isExact ? plainValue(written, withEveryDigit) : mend(written, withFiled).root;
  return { value, lineOf: linesIn(json, written) };
}
