import * as fc from "fast-check";
import { expect, test } from "vitest";
import { jsonIn } from "./checks";

test("an output's JSON is found bare or in a fence, and not among other words", async () => {
  await fc.assert(
    fc.property(fc.json(), fc.constantFrom("\n", "\r\n"), (json, end) => {
      expect(jsonIn(` ${json}${end}`)).toEqual(JSON.parse(json));
      expect(jsonIn(["```json", json, "```", ""].join(end))).toEqual(JSON.parse(json));
      expect(jsonIn(`Here it is: ${json}`)).toBeUndefined();
    }),
  );
});
