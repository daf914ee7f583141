import { statSync } from "node:fs";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { dataPath } from "./config";
import { deriveKey, seal, unseal } from "./secrets";

test("whatever is sealed comes back, and never seals the same way twice", async () => {
  await fc.assert(
    fc.property(fc.string({ unit: "grapheme" }), (text) => {
      expect(unseal(seal(text))).toBe(text);
      expect(seal(text)).not.toBe(seal(text));
    }),
  );
});

test("a change to any byte of a sealed value is noticed", () => {
  const bytes = Buffer.from(seal("sk-secret"), "base64");
  for (const index of bytes.keys()) {
    const changed = Buffer.from(bytes);
    changed[index] ^= 1;
    for (const damaged of [changed, changed.subarray(0, 5)]) {
      expect(() => unseal(damaged.toString("base64"))).toThrow(
        expect.objectContaining({ code: "conflict", message: expect.stringContaining("master.key") }),
      );
    }
  }
});

test("each purpose has its own key, from a file that only its owner can read", () => {
  expect(deriveKey("sealing")).not.toEqual(deriveKey("sessions"));
  expect(statSync(dataPath("keys", "master.key")).mode & 0o777).toBe(0o600);
});
