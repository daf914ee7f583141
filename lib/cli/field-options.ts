// An operation's fields as a command's options, and the options' values as the operation's input.
import { InvalidArgumentError, Option } from "commander";
import { ReinsError } from "@/lib/base/errors";
import { readDocumentOption } from "./document-option";
import type { Field, Operation } from "./operation-table";
import { readText, STANDARD_INPUT } from "./read-file";
import { isRow, type Row } from "./table";

/** Options of the command itself. A field of one of these names can still be given inside --data. */
const RESERVED = ["all", "data", "help", "json"];

const placeholders = { text: " <text>", number: " <number>", boolean: "", list: " <word>", document: " <file>" };

export function kebab(name: string): string {
  return name.replace(/_|(?=[A-Z])/g, "-").toLowerCase();
}

export function parseNumber(text: string): number {
  if (!/^-?(\d+\.?\d*|\.\d+)$/.test(text.trim())) {
    throw new InvalidArgumentError("Give a number with no unit, symbol or comma, such as 4096 or 0.25.");
  }
  return Number(text);
}

function describe({ kind, required, choices, description, keys }: Field): string {
  const notes = [
    required && "Required",
    description,
    choices.length > 0 && kind !== "boolean" && `One of ${choices.join(", ")}`,
    kind === "list" && "Repeat it for several",
    kind === "document" && `YAML or JSON${keys.length > 0 ? ` with ${keys.join(", ")}` : ""}`,
  ];
  return notes.filter(Boolean).join(". ");
}

function optionOf(field: Field, siblings: Field[]): Option {
  const { name, kind, choices } = field;
  const short = name.replace(/_id$/, "");
  const hasShort = short !== name && !siblings.some((other) => other.name === short);
  const placeholder = kind === "text" && /(^|_)id$/.test(name) ? " <id>" : placeholders[kind];
  const option = new Option(`${hasShort ? `--${kebab(short)}, ` : ""}--${kebab(name)}${placeholder}`, describe(field));
  if (kind === "list") {
    const isCommaFree = choices.length > 0 || name.endsWith("_ids");
    return option.argParser((text: string, before: string[] = []) => [
      ...before,
      ...(isCommaFree ? text.split(",").map((word) => word.trim()) : [text]),
    ]);
  }
  return kind === "number" ? option.argParser(parseNumber) : option;
}

function offered({ fields }: Operation): Field[] {
  return fields.filter((field) => !RESERVED.includes(field.name));
}

export function fieldOptions(operation: Operation): Option[] {
  const options = offered(operation).flatMap((field) => {
    const option = optionOf(field, operation.fields);
    return field.kind === "boolean" ? [option, new Option(`--no-${kebab(field.name)}`).hideHelp()] : option;
  });
  const data = new Option("--data <file>", "Any of these fields, as YAML or JSON. An option wins over it");
  return operation.method === "GET" || operation.fields.length === 0 ? options : [...options, data];
}

async function fieldValue({ name, kind, shape }: Field, given: unknown): Promise<unknown> {
  if (kind === "document") {
    return readDocumentOption(`--${kebab(name)}`, String(given), shape);
  }
  return kind === "text" && given === STANDARD_INPUT ? readText(STANDARD_INPUT) : given;
}

export async function inputFrom(operation: Operation, options: Row): Promise<Row> {
  if (Object.values(options).filter((value) => value === STANDARD_INPUT).length > 1) {
    throw new ReinsError("invalid_input", 'Only one option can read standard input. Give "-" once.');
  }
  const keys = Object.fromEntries(operation.fields.map(({ name, shape }) => [name, shape]));
  const data = typeof options.data === "string" ? await readDocumentOption("--data", options.data, { keys }) : {};
  const input = isRow(data) ? data : {};
  for (const field of offered(operation)) {
    const given = options[new Option(`--${kebab(field.name)}`).attributeName()];
    if (given !== undefined) {
      input[field.name] = await fieldValue(field, given);
    }
  }
  return input;
}
