import { stringify } from "csv-stringify/sync";
import { limits } from "@/lib/base/limits";
import { oneLine } from "@/lib/base/text";
import { config } from "@/lib/platform/config";
import { readAudit } from "./read-audit";
import type { AuditEntry, ExportQuery } from "./schema";

type Format = { type: string; head: string; lines: (entries: AuditEntry[]) => string };

const columns: Record<string, (entry: AuditEntry) => string | null | undefined> = {
  created_at: (entry) => entry.created_at,
  actor_id: (entry) => entry.actor?.id,
  actor_name: (entry) => entry.actor?.name,
  actor_email: (entry) => entry.actor?.email,
  via: (entry) => entry.via,
  kind: (entry) => entry.kind,
  action: (entry) => entry.action,
  detail: (entry) => entry.detail,
  goal_id: (entry) => entry.goal?.id,
  goal_title: (entry) => entry.goal?.title,
  url: (entry) => entry.url && config().url + entry.url,
};

/** Where a spreadsheet splits at semicolons, as in much of Europe, a formula can start in the middle of a field. */
const INNER_FORMULA = /;(?=[\s"]*[=+\-@＝＋－＠])/g;

function cell(text: string | null | undefined): string {
  return oneLine(text ?? "").replace(INNER_FORMULA, ";'");
}

function csv(rows: string[][], { bom = false } = {}): string {
  return stringify(rows, { bom, escape_formulas: true, quoted: true, record_delimiter: "windows" });
}

const formats: Record<ExportQuery["format"], Format> = {
  csv: {
    type: "text/csv; charset=utf-8",
    // Without the byte order mark, Excel does not read the file as UTF-8.
    head: csv([Object.keys(columns)], { bom: true }),
    lines: (entries) => csv(entries.map((entry) => Object.values(columns).map((read) => cell(read(entry))))),
  },
  jsonl: {
    type: "application/jsonl",
    head: "",
    lines: (entries) => entries.map((entry) => `${JSON.stringify(entry)}\n`).join(""),
  },
};

/** Newest first, so what happens meanwhile is left out. It is read as fast as it is taken, and no faster. */
export function exportAudit({ format, ...filter }: ExportQuery): { type: string; body: ReadableStream<Uint8Array> } {
  const { type, head, lines } = formats[format];
  let cursor: string | undefined;
  const body = new ReadableStream<Uint8Array>({
    async pull(controller) {
      const page = await readAudit({ ...filter, cursor, limit: limits.pageSize });
      controller.enqueue(Buffer.from((cursor === undefined ? head : "") + lines(page.items)));
      if (page.next_cursor === null) {
        controller.close();
      } else {
        cursor = page.next_cursor;
      }
    },
  });
  return { type, body };
}
