// `npm run bench -- [ROW...]`. docs/benchmarks.md describes the rows.
import { cpus } from "node:os";
import path from "node:path";
import { run } from "@/scripts/run.mjs";
import { isInstalled } from "@/scripts/stamps.mjs";
import type { Comparison } from "./comparison";
import { confineToScratchFolder } from "./scratch-folder";

type Row = { measure(): AsyncIterable<Comparison> };

/** A row is loaded only once the peers that it imports are installed. */
const rows = new Map<string, () => Promise<Row>>([
  ["workspace", () => import("./rows/workspace")],
  ["landing", () => import("./rows/landing")],
  ["graph", () => import("./rows/graph")],
  ["postgres", () => import("./rows/postgres")],
  ["history", () => import("./rows/history")],
  ["pages", () => import("./rows/pages")],
  ["approving", () => import("./rows/approving")],
  ["opencode", () => import("./rows/opencode")],
]);

function pickRows(names: string[]): (() => Promise<Row>)[] {
  const unknown = names.find((name) => !rows.has(name));
  if (unknown !== undefined) {
    console.error(`There is no row "${unknown}". Choose from: ${[...rows.keys()].join(", ")}.`);
    process.exit(1);
  }
  return [...rows].filter(([name]) => names.length === 0 || names.includes(name)).map(([, load]) => load);
}

async function installPeers(): Promise<void> {
  for (const folder of [import.meta.dirname, path.join(import.meta.dirname, "../lib/testing/opencode")]) {
    if (!isInstalled(folder)) {
      await run(["npm", "ci", "--prefix", folder, "--ignore-scripts", "--no-audit", "--no-fund"]);
    }
  }
}

function report(comparisons: Comparison[]): void {
  const results = comparisons.map(({ ratio, ...comparison }) => ({
    ...comparison,
    // Rounded down, so that a miss never prints as its target.
    ratio: Math.floor(ratio * 100) / 100,
    met: ratio >= comparison.target,
  }));
  const table = results.map(({ name, reinsMs, peerMs, ratio, target, met }) => [
    name,
    { Reins: Number(reinsMs.toFixed(1)), peer: Number(peerMs.toFixed(1)), ratio, target, met },
  ]);
  console.log(`${cpus().length} × ${cpus()[0]?.model}, Node ${process.versions.node}. Above 1, Reins is the better.`);
  console.log("Figures are milliseconds, unless a name gives another unit.");
  console.table(Object.fromEntries(table));
  console.log(JSON.stringify(results.map(({ name, ratio, target, met }) => ({ name, ratio, target, met }))));
}

const picked = pickRows(process.argv.slice(2));
await installPeers();
confineToScratchFolder();
const comparisons: Comparison[] = [];
for (const load of picked) {
  for await (const comparison of (await load()).measure()) {
    console.error(`${comparison.name}: ${comparison.reinsMs.toFixed(1)} against ${comparison.peerMs.toFixed(1)}`);
    comparisons.push(comparison);
  }
}
report(comparisons);
