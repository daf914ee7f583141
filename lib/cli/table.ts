import { shortHash } from "@/lib/base/hashes";
import { formatUsd } from "@/lib/base/money";
import { type Line, printable, type Span, type Tone, toned } from "./terminal";

export type Row = Record<string, unknown>;

type Column = { key: string; cells: string[]; width: number };

/** The columns that tell rows apart, in the order in which they get room. The others follow as the answer has them. */
const FIRST_COLUMNS = [
  ...["id", "seq", "run_id", "key", "path", "kind", "type", "status", "stage", "outcome", "verification"],
  ...["title", "name", "frozen", "project_id", "agent_id", "spent_usd", "cost_usd", "created_at", "data", "content"],
];

/** A cell that is cut short could not be pasted into the next command. */
const NEVER_CUT = /(^|_)id$|^path$/;

const WIDEST_CELL = 44;
const NARROWEST_CUT = 16;
const GAP = "  ";

const toneOfWord: [Tone, RegExp][] = [
  ["green", /^(succeeded|done|applied|approved|verified|pass|active|stable|accepted)$/],
  ["yellow", /^(waiting|in_review|blocked|paused|conflicted|needs_review|unverified|unknown)$/],
  ["red", /^(failed|fail|checks_failed|rejected|rolled_back|revoked|expired)$/],
];

export function isRow(value: unknown): value is Row {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function statusSpan(text: string): Span {
  return toned(toneOfWord.find(([, words]) => words.test(text.trim()))?.[0], text);
}

/** A value as text. A cost that is unknown says so. */
export function spell(key: string, value: unknown): string {
  if (/^(spent|cost|counted)_usd$/.test(key) && (typeof value === "number" || value === null)) {
    return formatUsd(value);
  }
  if (Array.isArray(value)) {
    return value.map((item) => spell("", item)).join(", ");
  }
  if (isRow(value)) {
    const said = Object.entries(value).filter(([, inner]) => inner !== null);
    return said.map(([name, inner]) => `${name}=${spell(name, inner)}`).join(" ");
  }
  return String(value ?? "");
}

/** A cell has no room for both the id and the name of a person. */
function nameIn(value: unknown): unknown {
  return isRow(value) && "id" in value && "name" in value ? value.name : value;
}

function cellOf(key: string, value: unknown): string {
  if (/^(revision|hash)$/.test(key) && typeof value === "string") {
    return printable(shortHash(value));
  }
  const isTime = key.endsWith("_at") && typeof value === "string";
  // Swedish writes a local time as 2027-01-31 14:05.
  const text = isTime ? new Date(value).toLocaleString("sv").slice(0, 16) : spell(key, nameIn(value));
  return printable(text.replace(/\s+/g, " "));
}

export function shorten(text: string, width: number): string {
  return text.length > width ? `${text.slice(0, width - 1).toWellFormed()}…` : text;
}

function chooseColumns(rows: Row[], room: number): Column[] {
  const present = Object.keys(rows[0] ?? {});
  const columns: Column[] = [];
  let left = room;
  for (const key of new Set([...FIRST_COLUMNS.filter((first) => present.includes(first)), ...present])) {
    const cells = rows.map((row) => cellOf(key, row[key]));
    const whole = cells.reduce((widest, cell) => Math.max(widest, cell.length), key.length);
    const width = NEVER_CUT.test(key) ? whole : Math.min(whole, WIDEST_CELL, Math.max(left, NARROWEST_CUT));
    if (cells.some((cell) => cell !== "") && (width <= left || columns.length === 0)) {
      columns.push({ key, cells, width });
      left -= width + GAP.length;
    }
  }
  return columns;
}

/** As many of the rows' fields as fit in `room`. */
export function table(rows: Row[], room: number, margin = ""): Line[] {
  const columns = chooseColumns(rows, room - margin.length);
  const pad = (text: string, { width }: Column, index: number): string =>
    index === columns.length - 1 ? shorten(text, width) : shorten(text, width).padEnd(width) + GAP;
  const heading = columns.map((column, index) => pad(column.key.toUpperCase(), column, index));
  return [
    toned("dim", margin + heading.join("")),
    ...rows.map((_, row) => [
      margin,
      ...columns.map((column, index) => statusSpan(pad(column.cells[row] ?? "", column, index))),
    ]),
  ];
}
