import * as fc from "fast-check";
import { expect, test } from "vitest";
import { allowance, entryFor, loopbackDestinations } from "./allowed-hosts";

test.each([
  ["example.com", "example.com", 443, "named"],
  ["example.com", "example.com", 80, "named"],
  ["example.com", "example.com", 22, undefined],
  ["example.com", "www.example.com", 443, undefined],
  ["example.com", "example.com.other.test", 443, undefined],
  ["example.com:8443", "example.com", 8443, "named"],
  ["example.com:8443", "example.com", 443, undefined],
  ["*.example.com", "a.b.example.com", 443, "wildcard"],
  ["*.example.com", "example.com", 443, undefined],
  ["*.example.com", "notexample.com", 443, undefined],
  ["*.example.com:8443", "a.example.com", 8443, "wildcard"],
  ["*.0.0.1", "127.0.0.1", 80, undefined],
])("%s lets %s on port %i through as %s", (entry, host, port, expected) => {
  expect(allowance([entry], { host, port })).toBe(expected);
});

test("only loopback ports that a sandbox can listen on are forwarded", () => {
  const entries = ["localhost", "localhost:5432", "127.0.0.1:99999", "example.com:8443"];
  expect(loopbackDestinations(entries)).toEqual([{ host: "localhost", port: 5432 }]);
});

test("the entry for a destination lets it through, and no other host or port", async () => {
  await fc.assert(
    fc.property(fc.domain(), fc.integer({ min: 1, max: 65_535 }), (host, port) => {
      const allowed = [entryFor({ host, port })];
      const tried = [
        { host, port },
        { host: `a.${host}`, port },
        { host: `${host}a`, port },
        { host, port: port + 1 },
      ];
      expect(tried.map((destination) => allowance(allowed, destination))).toEqual([
        "named",
        undefined,
        undefined,
        undefined,
      ]);
    }),
  );
});
