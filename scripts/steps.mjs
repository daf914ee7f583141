// The way from a fresh clone to a built app. Each step does those before it, and skips what is already done.
import { rmSync } from "node:fs";
import path from "node:path";
import { assembleServer } from "./assemble-server.mjs";
import { root, run } from "./run.mjs";
import { isInstalled, unlessCurrent } from "./stamps.mjs";

const SCHEMA = ["prisma/schema.prisma", "prisma/migrations", "package-lock.json", "scripts/generate.mjs"];
const SOURCE = ["app", "components", "lib", "public", "instrumentation.ts", "instrumentation-client.ts", "proxy.ts"];
const SETTINGS = ["package.json", "tsconfig.json", "next.config.mjs", "postcss.config.mjs"];
const BUILDERS = ["scripts/steps.mjs", "scripts/assemble-server.mjs", "scripts/build-cli.ts"];

/** @returns {Promise<void>} */
async function install() {
  if (!isInstalled(root)) {
    console.log("Installing packages. The first time, this takes a minute or two.");
    await run(["npm", "ci", "--include=dev", "--no-audit", "--no-fund"]);
  }
}

/** @returns {Promise<void>} */
export async function generate() {
  await install();
  await unlessCurrent({ root, inputs: SCHEMA, output: "prisma/generated" }, () =>
    run([process.execPath, "scripts/generate.mjs"]),
  );
}

/** @returns {Promise<void>} */
async function buildServer() {
  await run(["node_modules/.bin/next", "build"], { NODE_ENV: "production", NEXT_DIST_DIR: "" });
  assembleServer(root, path.join(root, "dist/server"));
}

/** @returns {Promise<void>} */
export async function build() {
  await generate();
  await unlessCurrent({ root, inputs: [...SCHEMA, ...SOURCE, ...SETTINGS, ...BUILDERS], output: "dist" }, async () => {
    console.log("Building Reins. This happens once for each change to its code.");
    rmSync(path.join(root, "dist"), { recursive: true, force: true });
    await run([process.execPath, "--import", "tsx", "scripts/build-cli.ts"]);
    await buildServer();
  });
}
