import { limits } from "@/lib/base/limits";
import { parseJson } from "@/lib/proofs/statements";

/** `value` is undefined where the text is not JSON. */
export type FileRecord = { line: number; value: unknown };

/** Far more than the largest proof, however it is laid out. */
const LONGEST_RECORD = 2 * limits.requestBytes;

/**
 * The JSON values in a file, one at a time. Each is on one line or, as `jq` and editors lay it out, runs from a line
 * that only opens it to the closing brace at the same indentation.
 */
export async function* readRecords(lines: AsyncIterable<string> | Iterable<string>): AsyncGenerator<FileRecord> {
  let open: { line: number; text: string; closer: string } | null = null;
  let line = 0;
  for await (const raw of lines) {
    line += 1;
    const text = raw.replace(/^\uFEFF/, "").trimEnd();
    if (open) {
      open.text += `\n${text}`;
      if (text === open.closer || open.text.length > LONGEST_RECORD) {
        yield { line: open.line, value: parseJson(open.text) };
        open = null;
      }
    } else if (text.trimStart() === "{") {
      open = { line, text, closer: text.replace("{", "}") };
    } else if (text !== "") {
      yield { line, value: parseJson(text) };
    }
  }
  if (open) {
    yield { line: open.line, value: parseJson(open.text) };
  }
}
