import type { Harness } from "@/lib/agents/harnesses/schema";

const PROGRAM = String.raw`const { readdirSync, readFileSync, writeFileSync } = require("node:fs");
const documented = /\/\*\* (.+) \*\/\nexport function (.+) \{/g;
const entries = readdirSync("src")
  .flatMap((file) => [...readFileSync("src/" + file, "utf8").matchAll(documented)])
  .map(([, comment, signature]) => "## " + signature + "\n\n" + comment + "\n");
writeFileSync("API.md", ["# API\n", ...entries].join("\n"));
console.log("Wrote API.md from the comments of " + entries.length + " functions in src/.");
`;

/** A real program, which needs neither a model nor a script. */
export const apiReference: Harness = { kind: "command", command: ["node", "--input-type=commonjs", "-e", PROGRAM] };
