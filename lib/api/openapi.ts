import { type OpenAPI, OpenAPIGenerator } from "@orpc/openapi";
import { type AnyRouter, traverseContractProcedures } from "@orpc/server";
import { ZodToJsonSchemaConverter } from "@orpc/zod/zod4";
import { roleNeeded } from "@/lib/access/roles";
import { type ErrorCode, errorStatus } from "@/lib/base/errors";
import { formatBytes, limits } from "@/lib/base/limits";
import manifest from "@/package.json";
import { REST_PREFIX } from "./addresses";
import { errorView } from "./errors";

const refusals: Record<ErrorCode, string> = {
  invalid_input: "The input is not valid. Nothing has changed.",
  unauthenticated: "The token is missing, unknown, expired or revoked.",
  forbidden: "The token's roles do not allow this.",
  not_found: "There is no such record.",
  conflict: "The request is stale, or the record is in the wrong state for it.",
  too_large: `The request is over ${formatBytes(limits.requestBytes)}, or a part of it is over its own limit.`,
  rate_limited: "Too many requests. Try again later.",
};

const idempotencyKey: OpenAPI.ParameterObject = {
  name: "Idempotency-Key",
  in: "header",
  description: "A repeat with the same key gets the first answer, and does the work no second time.",
  schema: { type: "string", minLength: 1, maxLength: limits.idempotencyKeyLength },
};

function errorResponses(): Record<string, OpenAPI.ResponseObject> {
  const content = { "application/json": { schema: { $ref: "#/components/schemas/Error" } } };
  return Object.fromEntries(Object.entries(refusals).map(([code, description]) => [code, { description, content }]));
}

const errorsByStatus = Object.fromEntries(
  Object.entries(errorStatus).map(([code, status]) => [status, { $ref: `#/components/responses/${code}` }]),
);

/** Adds what the adapter and the permission check give every operation, which its own schemas do not say. */
function addConventions(document: OpenAPI.Document, router: AnyRouter): void {
  const roleNotes = new Map<string | undefined, string>();
  traverseContractProcedures({ router, path: [] }, ({ contract, path }) => {
    roleNotes.set(path.join("."), roleNeeded(contract["~orpc"].meta.permission));
  });
  for (const item of Object.values(document.paths ?? {})) {
    const operations = [item?.get, item?.post, item?.put, item?.patch, item?.delete];
    for (const operation of operations.filter((one) => one !== undefined)) {
      operation.description = roleNotes.get(operation.operationId);
      Object.assign(operation, { responses: { ...operation.responses, ...errorsByStatus } });
      if (operation !== item?.get) {
        const parameters = [...(operation.parameters ?? []), { $ref: "#/components/parameters/IdempotencyKey" }];
        Object.assign(operation, { parameters });
      }
    }
  }
}

export async function describeApi(router: AnyRouter): Promise<OpenAPI.Document> {
  const generator = new OpenAPIGenerator({ schemaConverters: [new ZodToJsonSchemaConverter()] });
  const document = await generator.generate(router, {
    info: { title: "Reins", version: manifest.version, description: manifest.description },
    servers: [{ url: REST_PREFIX }],
    security: [{ token: [] }],
    commonSchemas: { Error: { schema: errorView, strategy: "output" } },
    components: {
      securitySchemes: { token: { type: "http", scheme: "bearer" } },
      parameters: { IdempotencyKey: idempotencyKey },
      responses: errorResponses(),
    },
  });
  addConventions(document, router);
  return document;
}
