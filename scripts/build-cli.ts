// Bundles `reins` into one file, with a table of the router's operations in place of the router's code.
import path from "node:path";
import { build } from "esbuild";
import { describeApi } from "@/lib/api/openapi";
import { router } from "@/lib/api/router";
import { operationsIn } from "@/lib/cli/operation-table";

await build({
  absWorkingDir: path.dirname(import.meta.dirname),
  entryPoints: ["lib/cli/main.ts"],
  outfile: "dist/cli.mjs",
  bundle: true,
  platform: "node",
  format: "esm",
  target: "node26",
  minifyWhitespace: true,
  define: { OPERATIONS: JSON.stringify(operationsIn(await describeApi(router))) },
  // The CommonJS packages in the bundle ask for Node's own modules by this name.
  banner: { js: 'const require = (await import("node:module")).createRequire(import.meta.url);' },
});
