import { messageOf, ReinsError } from "@/lib/base/errors";
import { formatBytes, limits } from "@/lib/base/limits";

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

/** Reads the text rather than the parsed value, so that a hostile body is refused before it is built. */
export function nestsDeeperThan(json: string, limit: number): boolean {
  let depth = 0;
  let inString = false;
  for (let index = 0; index < json.length && depth <= limit; index += 1) {
    const char = json[index];
    if (char === "\\") {
      index += 1;
    } else if (char === '"') {
      inString = !inString;
    } else if (!inString && (char === "{" || char === "[")) {
      depth += 1;
    } else if (!inString && (char === "}" || char === "]")) {
      depth -= 1;
    }
  }
  return depth > limit;
}

function parse(json: string): unknown {
  try {
    return JSON.parse(json);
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
  const value = json.trim() === "" ? {} : parse(json);
  if (typeof value !== "object" || value === null || Array.isArray(value)) {
    throw new ReinsError("invalid_input", 'The body is not a JSON object. Send one, such as {"name": "value"}.');
  }
  return value;
}
