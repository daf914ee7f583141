import { z } from "zod";

/** As much of JSON Schema and OpenAPI as the reference shows. */
export const shape = z.object({
  type: z.union([z.string(), z.array(z.string())]).optional(),
  description: z.string().optional(),
  enum: z.array(z.unknown()).optional(),
  const: z.unknown().optional(),
  default: z.unknown().optional(),
  examples: z.array(z.unknown()).optional(),
  required: z.array(z.string()).optional(),
  get properties() {
    return z.record(z.string(), shape).optional();
  },
  get items() {
    return shape.optional();
  },
  get anyOf() {
    return z.array(shape).optional();
  },
  get oneOf() {
    return z.array(shape).optional();
  },
  get allOf() {
    return z.array(shape).optional();
  },
});

export type Shape = z.infer<typeof shape>;

const content = z.object({ content: z.record(z.string(), z.object({ schema: shape.optional() })).optional() });

const parameter = z.object({
  name: z.string().optional(),
  in: z.string().optional(),
  required: z.boolean().optional(),
  schema: shape.optional(),
});

const operation = z.object({
  operationId: z.string(),
  summary: z.string(),
  description: z.string().optional(),
  tags: z.array(z.string()),
  parameters: z.array(parameter).default([]),
  requestBody: content.optional(),
  responses: z.record(z.string(), content),
});

const document = z.object({ paths: z.record(z.string(), z.record(z.string(), operation)) });

export type Route = {
  id: string;
  method: string;
  path: string;
  group: string;
  summary: string;
  role: string;
  query: Shape;
  body: Shape | undefined;
  status: string;
  mediaType: string;
  answer: Shape | undefined;
};

function toRoute(path: string, method: string, given: z.infer<typeof operation>): Route {
  const query = given.parameters.filter((one) => one.in === "query");
  const [status = "200", response] = Object.entries(given.responses)[0] ?? [];
  const [mediaType = "", answer] = Object.entries(response?.content ?? {})[0] ?? [];
  return {
    id: given.operationId,
    method: method.toUpperCase(),
    path,
    group: given.tags[0] ?? "",
    summary: given.summary,
    role: given.description ?? "",
    query: {
      properties: Object.fromEntries(query.map(({ name, schema }) => [name, schema ?? {}])),
      required: query.flatMap(({ name, required }) => (required && name) || []),
    },
    body: Object.values(given.requestBody?.content ?? {})[0]?.schema,
    status,
    mediaType,
    answer: answer?.schema,
  };
}

export function routesOf(openApi: unknown): Route[] {
  return Object.entries(document.parse(openApi).paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, given]) => toRoute(path, method, given)),
  );
}
