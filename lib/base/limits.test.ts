import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { spellDuration } from "./durations";
import { defaults, formatBytes, limits } from "./limits";

function spell(name, value) {
  if (name.endsWith("Bytes")) {
    return formatBytes(value);
  }
  return name.endsWith("Ms") ? spellDuration(value) : value.toLocaleString("en-US");
}

it("the docs state every limit as it is", () => {
  const rows = [...readFileSync("docs/limits.md", "utf8").matchAll(/\| ([^|]+?) +\| `(\w+)` +\|$/gm)];
  const actual = [...Object.entries(limits), ...Object.entries(defaults)].map(([name, value]) => [
    name,
    spell(name, value),
  ]);
  expect(rows.map(([, value, name]) => [name, value]).sort()).toEqual(actual.sort());
});
