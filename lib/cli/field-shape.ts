import { z } from "zod";

/** As much of a field's type as tells what a document means by `4.10`, "5" or `Direct`. The rest is the server's to judge. */
export type Shape =
  | "text"
  | "number"
  | "boolean"
  | "any"
  | { choices: string[] }
  | { items: Shape }
  | { values: Shape }
  | { keys: Record<string, Shape> };

const plain = { text: z.string(), number: z.number(), boolean: z.boolean(), any: z.unknown() };

export function schemaOf(shape: Shape): z.ZodType {
  if (typeof shape === "string") {
    return plain[shape];
  }
  if ("choices" in shape) {
    return z.enum(shape.choices);
  }
  if ("items" in shape) {
    return z.array(schemaOf(shape.items));
  }
  if ("values" in shape) {
    return z.record(z.string(), schemaOf(shape.values).nullable());
  }
  const fields = Object.entries(shape.keys).map(([key, part]) => [key, schemaOf(part).nullish()]);
  return z.looseObject(Object.fromEntries(fields));
}
