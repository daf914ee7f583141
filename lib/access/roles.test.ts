import * as fc from "fast-check";
import { expect, test } from "vitest";
import { can, role, roleNeeded, sharedRoles } from "./roles";

test.each([
  [["admin"], ["admin"], ["admin"]],
  [["member"], ["admin"], ["member"]],
  [["admin"], ["member", "reviewer"], ["member", "reviewer"]],
  [["viewer"], ["member"], ["viewer"]],
  [["member"], ["reviewer"], []],
])("%j and %j share %j", (first, second, shared) => {
  expect(sharedRoles(first, second)).toEqual(shared);
});

test("shared roles allow nothing that either side may not do", async () => {
  const someRoles = fc.subarray(role.options);
  const permission = fc.constantFrom("read", "goals.write", "runs.write", "proposals.decide", "instance.manage");
  await fc.assert(
    fc.property(someRoles, someRoles, permission, (first, second, wanted) => {
      const allowedToBoth = can(first, wanted) && can(second, wanted);
      expect(allowedToBoth || !can(sharedRoles(first, second), wanted)).toBe(true);
    }),
  );
});

test("a refusal names the roles that would do", () => {
  expect(roleNeeded("proposals.decide")).toBe("This needs the reviewer or admin role.");
  expect(roleNeeded("branches.promote")).toBe("This needs the release manager or admin role.");
});
