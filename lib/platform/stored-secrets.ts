import { messageOf } from "@/lib/base/errors";
import { log } from "./log";

/** Opens each row, so that its secrets are masked. One that cannot be read stops no start, or nobody could mend it. */
export function openEach<Row extends { id: string }>(noun: string, rows: Row[], open: (row: Row) => unknown): void {
  for (const row of rows) {
    try {
      open(row);
    } catch (error) {
      log().warn({ [noun]: row.id }, messageOf(error));
    }
  }
}
