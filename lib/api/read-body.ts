import { parse as parseExactly } from "lossless-json";
import { messageOf, ReinsError } from "@/lib/base/errors";
import { formatBytes, limits } from "@/lib/base/limits";
import { nestsDeeperThan } from "@/lib/base/nesting";
import { REST_PREFIX } from "./addresses";

/** Its numbers are written to other systems, so they keep every digit. */
const EXACT_ROUTE = `${REST_PREFIX}/undo/changes`;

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

function parse(json: string, exact: boolean): unknown {
  try {
    return exact ? parseExactly(json) : JSON.parse(json);
  } catch (error) {
    throw new ReinsError("invalid_input", `The body is not valid JSON: ${messageOf(error)}. Send a JSON object.`);
  }
}

/** Every body is JSON, whatever its content type says. An empty one is an object with no fields. */
export async function readJson(request: Request): Promise<object> {
  const json = new TextDecoder().decode(await readBody(request));
  if (nestsDeeperThan(json, limits.nestingDepth)) {
    throw new ReinsError("invalid_input", `The body is over the nesting limit of ${limits.nestingDepth}. Flatten it.`);
  }
  const value = json.trim() === "" ? {} : parse(json, new URL(request.url).pathname === EXACT_ROUTE);
  if (typeof value !== "object" || value === null || Array.isArray(value)) {
    throw new ReinsError("invalid_input", 'The body is not a JSON object. Send one, such as {"name": "value"}.');
  }
  return value;
}
