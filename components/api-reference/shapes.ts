import type { Route, Shape } from "./document";

export type ShownField = { name: string; shape: Shape; required: boolean };

export function typeOf(shape: Shape): string {
  const values = shape.const === undefined ? shape.enum : [shape.const];
  if (values) {
    return values.map((value) => JSON.stringify(value)).join(" | ");
  }
  if (shape.anyOf) {
    return [...new Set(shape.anyOf.map(typeOf))].join(" | ");
  }
  return shape.items
    ? `list of ${typeOf(shape.items)}`
    : [shape.type ?? (shape.allOf ? "object" : "any")].flat().join(" | ");
}

/** The forms that a value, or each item of a list, can take, as the fields of each. */
export function formsOf(shape: Shape): ShownField[][] {
  const parts = shape.anyOf ?? shape.oneOf ?? shape.allOf ?? (shape.items && [shape.items]);
  if (parts) {
    return parts.flatMap(formsOf);
  }
  const fields = Object.entries(shape.properties ?? {});
  return fields.length === 0
    ? []
    : [fields.map(([name, field]) => ({ name, shape: field, required: shape.required?.includes(name) ?? false }))];
}

function exampleOf(name: string, shape: Shape): unknown {
  const [first = shape] = shape.anyOf ?? [];
  const examples: Record<string, () => unknown> = {
    object: () => (first.properties ? requiredOf(first) : { NAME: "VALUE" }),
    array: () => [exampleOf(name, first.items ?? {})],
    boolean: () => true,
    number: () => 1,
    integer: () => 1,
  };
  return (
    first.examples?.[0] ?? first.const ?? first.enum?.[0] ?? examples[String(first.type)]?.() ?? name.toUpperCase()
  );
}

function requiredOf(shape: Shape): Record<string, unknown> {
  const fields = (formsOf(shape)[0] ?? []).filter(({ required }) => required);
  return Object.fromEntries(fields.map((field) => [field.name, exampleOf(field.name, field.shape)]));
}

/** An empty PATCH would change nothing, so its example sets the first field that it can. */
function bodyOf(method: string, body: Shape): unknown {
  const required = body.required ?? (method === "PATCH" ? Object.keys(body.properties ?? {}).slice(0, 1) : undefined);
  return body.examples?.[0] ?? requiredOf({ ...body, required });
}

/** A request with the body's own example or else every required field, and capitals where the reader is to fill in. */
export function curlOf({ method, path, query, body }: Route): string {
  const search = new URLSearchParams(Object.entries(requiredOf(query)).map(([name, value]) => [name, String(value)]));
  const filled = path.replace(/{\+?(\w+)}/g, (_, name: string) => name.toUpperCase());
  const example = body && bodyOf(method, body);
  return [
    `curl ${method === "GET" ? "" : `-X ${method} `}"$REINS_URL/api/v1${filled}${search.size > 0 ? `?${search}` : ""}"`,
    '-H "Authorization: Bearer $REINS_TOKEN"',
    ...(example ? ['-H "Content-Type: application/json"', `-d '${JSON.stringify(example)}'`] : []),
  ].join(" \\\n  ");
}
