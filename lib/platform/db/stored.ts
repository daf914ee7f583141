import type { z } from "zod";
import type { Reader } from "./connection";
import { findRow } from "./rows";
import type { Tx } from "./transact";

/** Reads a JSON column. */
export function fromJson<Schema extends z.ZodType>(schema: Schema, column: string): z.output<Schema> {
  return schema.parse(JSON.parse(column));
}

export async function readSetting<Schema extends z.ZodType>(
  reader: Reader,
  key: string,
  schema: Schema,
): Promise<z.output<Schema> | undefined> {
  const row = await findRow(reader, "Setting", { key });
  return row ? fromJson(schema, row.value) : undefined;
}

export async function writeSetting(tx: Tx, key: string, content: unknown): Promise<void> {
  const value = JSON.stringify(content);
  await tx.setting.upsert({ where: { key }, create: { key, value }, update: { value } });
}
