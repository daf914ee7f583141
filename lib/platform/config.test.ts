import path from "node:path";
import { expect, test } from "vitest";
import { readConfig } from "./config";

test("listens on loopback unless told otherwise, and takes an empty variable as unset", () => {
  expect(readConfig({ PORT: "", REINS_PUBLIC_URL: "" })).toMatchObject({
    host: "127.0.0.1",
    port: 3000,
    url: "http://127.0.0.1:3000",
    publicUrl: undefined,
  });
});

test.each([
  [{ REINS_HOST: "0.0.0.0" }, "http://localhost:3000"],
  [{ REINS_HOST: "::1", PORT: "8080" }, "http://[::1]:8080"],
  [{ REINS_PUBLIC_URL: "https://Reins.example.com:443/" }, "https://reins.example.com"],
])("with %o people reach it at %s", (variables, url) => {
  expect(readConfig(variables).url).toBe(url);
});

test("resolves a relative data folder", () => {
  expect(readConfig({ REINS_DATA_DIR: "data" }).dataDir).toBe(path.resolve("data"));
});

test.each([
  ["PORT", "http"],
  ["PORT", "70000"],
  ["REINS_PUBLIC_URL", "reins.example.com"],
  ["REINS_PUBLIC_URL", "https://example.com/reins"],
  ["REINS_BOOTSTRAP_TOKEN", "short"],
  ["REINS_BOOTSTRAP_TOKEN", `${"x".repeat(32)}\n`],
  ["REINS_LOG_LEVEL", "loud"],
])("refuses %s=%j by name", (name, value) => {
  expect(() => readConfig({ [name]: value })).toThrow(new RegExp(`^${name}: `));
});
