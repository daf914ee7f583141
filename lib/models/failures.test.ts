import * as fc from "fast-check";
import { expect, test } from "vitest";
import { toFailure } from "./failures";

const waitOf = (headers, body = "") =>
  toFailure("local", { status: 429, said: "Slow down", body, headers }, "asking").retryAfterMs;

test("a wait is the same in each way that a provider states it", async () => {
  await fc.assert(
    fc.property(fc.nat(86_400), (seconds) => {
      const stated = [
        waitOf({ "retry-after": `${seconds}` }),
        waitOf({ "retry-after-ms": `${seconds * 1000}` }),
        waitOf({}, `{"retryDelay": "${seconds}s"}`),
      ];
      expect(stated).toEqual(Array(3).fill(seconds * 1000));
    }),
  );
});

test("any header gives a whole wait that is not negative, or none", async () => {
  const header = fc.oneof(
    fc.string(),
    fc.double().map(String),
    fc.date().map((date) => date.toUTCString()),
  );
  await fc.assert(
    fc.property(header, (value) => {
      const wait = waitOf({ "retry-after": value }) ?? 0;
      expect(Number.isInteger(wait) && wait >= 0).toBe(true);
    }),
  );
});
