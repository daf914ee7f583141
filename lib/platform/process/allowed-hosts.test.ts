import { expect, test } from "vitest";
import { allowance, loopbackDestinations } from "./allowed-hosts";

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
