import { traverseContractProcedures } from "@orpc/server";
import { expect, test } from "vitest";
import { describeApi } from "./openapi";
import { router } from "./router";

const document = await describeApi(router);
const described = Object.values(document.paths).flatMap((item) => Object.entries(item));

test("every operation has a route of its own in the document", () => {
  const names = [];
  traverseContractProcedures({ router, path: [] }, ({ path }) => names.push(path.join(".")));
  expect(described.map(([, operation]) => operation.operationId).sort()).toEqual(names.sort());
});

test("every operation states its role, its errors and, for a write, the idempotency key", () => {
  expect(document.components.securitySchemes[Object.keys(document.security[0])[0]].scheme).toBe("bearer");
  for (const [method, operation] of described) {
    expect(operation.description).toMatch(/^This needs the .*admin role\.$/);
    expect(Object.keys(operation.responses)).toEqual(expect.arrayContaining(["400", "401", "403", "404", "409"]));
    expect(JSON.stringify(operation.parameters ?? []).includes("IdempotencyKey")).toBe(method !== "get");
  }
});

test("every reference leads somewhere", () => {
  const references = new Set(JSON.stringify(document).match(/(?<="\$ref":"#\/)[^"]+/g));
  expect(references).toContain("components/schemas/Error");
  for (const reference of references) {
    expect(document).toHaveProperty(reference.split("/"));
  }
});
