import { isNumber, isSafeNumber } from "lossless-json";
import { valueAt } from "@/lib/base/mend";
import { type Path, type Reading, type Remark, readDocument } from "@/lib/base/read-document";
import type { Written } from "@/lib/base/written";
import { readTaskList } from "@/lib/goals/read-task-list";
import { type Shape, schemaOf } from "./field-shape";
import { readText, valueRead } from "./read-file";
import { remark } from "./terminal";

/** A document is in a file, on standard input, or in the option itself. */
export function isInline(given: string): boolean {
  return /^\s*[[{]/.test(given);
}

/** A document is sent as JavaScript's numbers, and one that would be rounded on the way must not be sent at all. */
function roundedNumbers(root: unknown, written: Written, path: Path = []): Remark[] {
  if (written.kind !== "scalar") {
    return [...written.parts].flatMap(([key, part]) =>
      roundedNumbers(root, part, [...path, written.kind === "list" ? Number(key) : key]),
    );
  }
  const { spelling } = written;
  const isRounded = typeof valueAt(root, path) === "number" && isNumber(spelling) && !isSafeNumber(spelling);
  const message = `${spelling} would be rounded. To keep its digits in a change, give the step's fields as JSON in quotes`;
  return isRounded ? [{ path, message }] : [];
}

function readShaped(text: string, shape: Shape): Reading<unknown> {
  return readDocument(text, {
    schema: schemaOf(shape),
    inspect: (value, written) => ({ errors: roundedNumbers(value, written), warnings: [] }),
  });
}

export async function readDocumentOption(flag: string, given: string, shape: Shape): Promise<unknown> {
  const [source, text] = isInline(given) ? [flag, given] : [given, await readText(given)];
  const reading = flag === "--tasks" ? readTaskList(text) : readShaped(text, shape);
  remark(reading.warnings.map(({ line, message }) => `${source}: Line ${line}: ${message}`));
  return valueRead(source, reading);
}
