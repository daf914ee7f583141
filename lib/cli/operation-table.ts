// What `reins` knows of each operation. It is read out of the OpenAPI document when the command is built.
import { z } from "zod";
import type { Shape } from "./field-shape";

/** How an option's text becomes a value. A `list` holds words, and a `document` is YAML or JSON. */
export type FieldKind = "text" | "number" | "boolean" | "list" | "document";

export type Field = {
  name: string;
  kind: FieldKind;
  required: boolean;
  choices: string[];
  description: string;
  /** The names inside a document, or inside each of its items. */
  keys: string[];
  shape: Shape;
};

export type Operation = {
  /** Its place in the router, such as `goals.create`. */
  id: string;
  method: string;
  path: string;
  summary: string;
  roleNote: string;
  /** The names in `path`, in order. */
  parameters: string[];
  fields: Field[];
};

const jsonSchema = z.object({
  type: z.union([z.string(), z.array(z.string())]).optional(),
  description: z.string().optional(),
  default: z.unknown().optional(),
  const: z.unknown().optional(),
  enum: z.array(z.unknown()).optional(),
  required: z.array(z.string()).optional(),
  get anyOf(): z.ZodOptional<z.ZodArray<typeof jsonSchema>> {
    return z.array(jsonSchema).optional();
  },
  get items(): z.ZodOptional<typeof jsonSchema> {
    return jsonSchema.optional();
  },
  get additionalProperties(): z.ZodOptional<z.ZodUnion<readonly [z.ZodBoolean, typeof jsonSchema]>> {
    return z.union([z.boolean(), jsonSchema]).optional();
  },
  get properties(): z.ZodOptional<z.ZodRecord<z.ZodString, typeof jsonSchema>> {
    return z.record(z.string(), jsonSchema).optional();
  },
});

type JsonSchema = z.infer<typeof jsonSchema>;

const parameter = z
  .object({ in: z.string(), name: z.string(), required: z.boolean().default(false), schema: jsonSchema })
  .or(z.object({ $ref: z.string() }));

const described = z.object({
  operationId: z.string(),
  summary: z.string(),
  description: z.string(),
  parameters: z.array(parameter).default([]),
  requestBody: z.object({ content: z.object({ "application/json": z.object({ schema: jsonSchema }) }) }).optional(),
});

const apiDocument = z.object({ paths: z.record(z.string(), z.record(z.string(), described)) });

const kindOfType: Record<string, FieldKind> = {
  string: "text",
  number: "number",
  integer: "number",
  boolean: "boolean",
};

function formsOf(schema: JsonSchema): JsonSchema[] {
  return (schema.anyOf?.flatMap(formsOf) ?? [schema]).filter((form) => form.type !== "null");
}

function literalsOf(form: JsonSchema): unknown[] {
  return form.enum ?? (form.const === undefined ? [] : [form.const]);
}

function kindOfForm(form: JsonSchema): FieldKind {
  if (form.items && kindOf(form.items) === "text") {
    return "list";
  }
  return kindOfType[String(form.type ?? typeof literalsOf(form)[0])] ?? "document";
}

/** Where the forms differ and one of them is text, any word on a command line is text. */
function kindOf(schema: JsonSchema): FieldKind {
  const [kind = "document", ...others] = new Set(formsOf(schema).map(kindOfForm));
  if (others.length === 0) {
    return kind;
  }
  return [kind, ...others].includes("text") ? "text" : "document";
}

function shapeOf(schema: JsonSchema): Shape {
  const [form, ...others] = formsOf(schema);
  if (!form || others.length > 0) {
    return "any";
  }
  const { items, properties, additionalProperties } = form;
  if (items) {
    return { items: shapeOf(items) };
  }
  if (properties) {
    return { keys: Object.fromEntries(Object.entries(properties).map(([key, part]) => [key, shapeOf(part)])) };
  }
  if (typeof additionalProperties === "object") {
    return { values: shapeOf(additionalProperties) };
  }
  const kind = kindOfForm(form);
  if (kind === "text" && form.enum) {
    return { choices: form.enum.map(String) };
  }
  return kind === "list" || kind === "document" ? "any" : kind;
}

function fieldOf(name: string, schema: JsonSchema, required: boolean): Field {
  const forms = formsOf(schema).flatMap((form) => (form.items ? formsOf(form.items) : form));
  const literals = forms.map(literalsOf);
  const isPlain = schema.default !== undefined && typeof schema.default !== "object";
  const notes = [schema.description ?? forms[0]?.description, isPlain ? `Default: ${schema.default}` : undefined];
  return {
    name,
    kind: kindOf(schema),
    required,
    choices: literals.every((list) => list.length > 0) ? literals.flat().map(String) : [],
    description: notes.flatMap((note) => note?.replace(/\.$/, "") ?? []).join(". "),
    keys: [...new Set(forms.flatMap((form) => Object.keys(form.properties ?? {})))],
    shape: shapeOf(schema),
  };
}

function fieldsOf({ parameters, requestBody }: z.infer<typeof described>): Field[] {
  const query = parameters.flatMap((one) =>
    "in" in one && one.in === "query" ? fieldOf(one.name, one.schema, one.required) : [],
  );
  const forms = formsOf(requestBody?.content["application/json"].schema ?? {});
  const properties = new Map(forms.flatMap((form) => Object.entries(form.properties ?? {})));
  const isRequired = (name: string): boolean => forms.every((form) => form.required?.includes(name));
  return [...query, ...[...properties].map(([name, schema]) => fieldOf(name, schema, isRequired(name)))];
}

export function operationsIn(document: unknown): Operation[] {
  return Object.entries(apiDocument.parse(document).paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, operation]) => ({
      id: operation.operationId,
      method: method.toUpperCase(),
      path,
      summary: operation.summary,
      roleNote: operation.description,
      parameters: [...path.matchAll(/\{(\w+)\}/g)].flatMap((match) => match[1] ?? []),
      fields: fieldsOf(operation),
    })),
  );
}
