import * as fc from "fast-check";
import { expect, test } from "vitest";
import { nestsDeeperThan } from "@/lib/base/nesting";
import { readBody } from "./read-body";

const depthOf = (value) =>
  typeof value === "object" && value !== null ? 1 + Math.max(0, ...Object.values(value).map(depthOf)) : 0;

test("the depth read from the text is the depth of the value, whatever its strings hold", async () => {
  const stringUnit = fc.constantFrom("[", "]", "{", "}", '"', "\\", "a");
  await fc.assert(
    fc.property(fc.jsonValue({ stringUnit, depthSize: "medium" }), fc.nat(4), (value, limit) => {
      expect(nestsDeeperThan(JSON.stringify(value), limit)).toBe(depthOf(value) > limit);
    }),
    { numRuns: 500 },
  );
});

test("a body that its client cuts off is refused as bad input", async () => {
  const body = new ReadableStream({ pull: (controller) => controller.error(new Error("aborted")) });
  const request = new Request("http://127.0.0.1/", { method: "POST", body, duplex: "half" });
  await expect(readBody(request)).rejects.toMatchObject({ code: "invalid_input" });
});
