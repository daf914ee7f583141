import { createReadStream } from "node:fs";
import { getSystemErrorMap } from "node:util";
import { messageOf, ReinsError } from "@/lib/base/errors";
import { formatBytes, limits } from "@/lib/base/limits";
import { describeFinding, type Reading } from "@/lib/base/read-document";

export const STANDARD_INPUT = "-";

const SHOWN_ERRORS = 10;

function refusal(file: string, message: string): ReinsError {
  return new ReinsError("invalid_input", `${file === STANDARD_INPUT ? "Standard input" : file}: ${message}`);
}

async function readBytes(file: string): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of file === STANDARD_INPUT ? process.stdin : createReadStream(file)) {
    chunks.push(chunk);
    size += chunk.length;
    if (size > limits.requestBytes) {
      throw new Error(`it is over the request limit of ${formatBytes(limits.requestBytes)}`);
    }
  }
  return Buffer.concat(chunks);
}

function causeOf(error: unknown): string {
  const errno = error instanceof Error && "errno" in error ? Number(error.errno) : 0;
  return getSystemErrorMap().get(errno)?.[1] ?? messageOf(error);
}

/** The text of a file, or of standard input for "-". */
export async function readText(file: string): Promise<string> {
  const bytes = await readBytes(file).catch((error: unknown) => {
    throw refusal(file, `It cannot be read: ${causeOf(error)}.`);
  });
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw refusal(file, "It is not UTF-8 text. Save it as UTF-8.");
  }
}

/** What was read from `source`, or else its faults, each at its line. */
export function valueRead<Value>(source: string, { value, errors }: Reading<Value>): Value {
  if (value === null) {
    const faults = errors.slice(0, SHOWN_ERRORS).map(describeFinding);
    throw refusal(source, faults.join("\n  ") || "It is empty.");
  }
  return value;
}
