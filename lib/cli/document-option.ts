import { isNumber, isSafeNumber } from "lossless-json";
import { z } from "zod";
import { parseYaml, type Written } from "@/lib/base/parse-yaml";
import { type Path, type Reading, type Remark, readDocument } from "@/lib/base/read-document";
import { readTaskList } from "@/lib/goals/read-task-list";
import { tasks } from "@/lib/goals/tasks";
import { readText, valueRead } from "./read-file";
import { isRow } from "./table";
import { remark } from "./terminal";

/** A document is in a file, on standard input, or in the option itself. */
export function isInline(given: string): boolean {
  return /^\s*[[{]/.test(given);
}

/** A file of tasks is the list itself, or has it under `tasks`. */
function readTasks(text: string): Reading<unknown> {
  const { value } = readDocument(text, { schema: z.unknown() });
  if (!isRow(value) || !("tasks" in value)) {
    return readTaskList(text);
  }
  const schema = z.strictObject({ tasks }, "Give only tasks here, or give the whole goal with --data");
  const reading = readDocument(text, { schema });
  return { ...reading, value: reading.value?.tasks ?? null };
}

/** A document is sent as JavaScript's numbers, and one that would be rounded on the way must not be sent at all. */
function roundedNumbers(written: Written, path: Path = []): Remark[] {
  if (written.kind !== "scalar") {
    return [...written.parts].flatMap(([key, part]) =>
      roundedNumbers(part, [...path, written.kind === "list" ? Number(key) : key]),
    );
  }
  const { value, spelling } = written;
  const isRounded = typeof value === "number" && isNumber(spelling) && !isSafeNumber(spelling);
  const message = `${spelling} would be rounded. To keep its digits in a change, give the step's fields as JSON in quotes`;
  return isRounded ? [{ path, message }] : [];
}

function readAny(text: string): Reading<unknown> {
  return readDocument(text, {
    schema: z.unknown(),
    inspect: () => ({
      errors: roundedNumbers(parseYaml(text.replace(/\r\n?/g, "\n"), () => {}).written),
      warnings: [],
    }),
  });
}

export async function readDocumentOption(flag: string, given: string): Promise<unknown> {
  const [source, text] = isInline(given) ? [flag, given] : [given, await readText(given)];
  const reading = flag === "--tasks" ? readTasks(text) : readAny(text);
  remark(reading.warnings.map(({ line, message }) => `${source}: Line ${line}: ${message}`));
  return valueRead(source, reading);
}
