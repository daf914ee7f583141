import type { ValidationError } from "@orpc/server";
import { z } from "zod";
import { describeIssues, didYouMean, type LineOf } from "@/lib/base/issues";

type SchemaIssue = ValidationError["issues"][number];

const unknownKeys = z.object({
  code: z.literal("unrecognized_keys"),
  keys: z.array(z.string()),
  path: z.array(z.union([z.string(), z.number()])),
});

/** Each suggestion costs a search, and a message shows only its first few issues. */
const MOST_EXPLAINED = 10;

/** The fields that `schema` accepts in the object at `path`, as far as that can be told without the value. */
function fieldsAt(schema: unknown, path: readonly (string | number)[]): string[] {
  const [step, ...rest] = path;
  if (schema instanceof z.ZodObject) {
    return step === undefined ? Object.keys(schema.shape) : fieldsAt(schema.shape[step], rest);
  }
  if (schema instanceof z.ZodArray) {
    return fieldsAt(schema.element, rest);
  }
  if (schema instanceof z.ZodRecord) {
    return fieldsAt(schema.valueType, rest);
  }
  if (schema instanceof z.ZodPipe) {
    return fieldsAt(schema.in instanceof z.ZodTransform ? schema.out : schema.in, path);
  }
  return schema instanceof z.ZodType && "innerType" in schema.def ? fieldsAt(schema.def.innerType, path) : [];
}

function explain(schema: unknown, issue: SchemaIssue): SchemaIssue[] {
  const { data } = unknownKeys.safeParse(issue);
  if (!data) {
    return [issue];
  }
  const fields = fieldsAt(schema, data.path);
  return data.keys.slice(0, MOST_EXPLAINED).map((key) => ({
    path: [...data.path, key],
    message: `There is no such field.${didYouMean(key, fields) || " Leave it out."}`,
  }));
}

/** Says what is wrong with an operation's input, and offers the nearest field for a misspelt one. */
export function describeInput(schema: unknown, issues: readonly SchemaIssue[], lineOf?: LineOf): string {
  const explained = issues.flatMap((issue, index) => (index < MOST_EXPLAINED ? explain(schema, issue) : issue));
  return describeIssues(explained, lineOf);
}
