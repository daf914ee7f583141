import type { Readable } from "node:stream";

/** Node's readline also ends a line at U+2028 and U+2029, which a line of JSON may hold. */
export async function* readLines(stream: Readable): AsyncGenerator<string> {
  let open = "";
  for await (const chunk of stream.setEncoding("utf8")) {
    const [first, ...rest] = String(chunk).split("\n");
    const lines = [open + first, ...rest];
    open = lines.pop() ?? "";
    yield* lines.map((line) => line.replace(/\r$/, ""));
  }
  if (open !== "") {
    yield open;
  }
}
