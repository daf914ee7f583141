import path from "node:path";

/** Each folder of lib/ imports only the folders before it. */
const LAYERS = [
  "base",
  "platform",
  "access",
  "projects",
  "models",
  "agents",
  "undo",
  "tools",
  "proofs",
  "runs",
  "proposals",
  "goals",
  "releases",
  "webhooks",
  "coordinator",
  "inbox",
  "insights",
  "sample",
  "api",
  "cli",
  "testing",
];

/** Biome keeps imports in these forms. Imports of types count, so a bundler's view of the code would not do. */
const IMPORT = /^(?:import|export)\b[^;"`]*?\bfrom "([^"]+)"|^import "([^"]+)"|\bimport\("([^"]+)"\)/gm;

const TEST_FILE = /\.test\.tsx?$/;

function layerOf(file: string): string | undefined {
  const [top, folder] = file.split("/");
  return top === "lib" ? folder : undefined;
}

function faultOf(file: string, specifier: string): string | undefined {
  const relative = specifier.startsWith(".");
  if (!relative && !specifier.startsWith("@/")) {
    return undefined;
  }
  const target = relative ? path.posix.join(path.posix.dirname(file), specifier) : specifier.slice(2);
  const [from, to] = [layerOf(file), layerOf(target)];
  if (from === to) {
    return undefined;
  }
  if (relative) {
    return `write it as "@/${target}"`;
  }
  if (from === undefined) {
    return to === "testing" ? "only tests and benchmarks import lib/testing" : undefined;
  }
  if (to === undefined) {
    return /^(app|components)\//.test(target) ? "lib/ knows nothing of the pages" : undefined;
  }
  return LAYERS.indexOf(to) > LAYERS.indexOf(from) ? `${to} comes after ${from}` : undefined;
}

/** What breaks the import order in one file, which is named by its path from the root. */
export function layerFaults(file: string, source: string): string[] {
  const layer = layerOf(file);
  if (TEST_FILE.test(file)) {
    return [];
  }
  if (layer !== undefined && !LAYERS.includes(layer)) {
    return [`${file}: give lib/${layer} its place in scripts/layers.ts`];
  }
  return [...source.matchAll(IMPORT)].flatMap((match) => {
    const specifier = match[1] ?? match[2] ?? match[3] ?? "";
    const fault = faultOf(file, specifier);
    return fault ? [`${file} imports "${specifier}": ${fault}`] : [];
  });
}
