// `npm run bench:footprint`: what Reins costs to start, to keep running, to open and to call. It has no peer.
import { setTimeout as sleep } from "node:timers/promises";
import type { Page } from "@playwright/test";
import { startServer, type TestServer } from "@/lib/testing/server";
import { addAgent } from "./agent";
import { fetchedBy, loadPage, openBrowser } from "./browser";
import { median, timed } from "./comparison";
import { type Call, interfacesOf, overRest, reins } from "./footprint/interfaces";
import { addCoder, finishGoal, LARGE_GOAL, operationsOn } from "./footprint/operations";
import { startProbedServer, usageOf } from "./footprint/usage";
import { startModel } from "./graph/race";
import { playSample } from "./sample";
import { confineToScratchFolder } from "./scratch-folder";
import { untilQuiet } from "./until";

type Table = Record<string, Record<string, number>>;

const KB = 1024;
const MB = 1024 * KB;
const ROUNDS = 3;
const IDLE_MS = 10_000;

/** For about half a minute after work, the process is still collecting its garbage. */
const SETTLE_MS = 40_000;

function show(title: string, table: Table): void {
  console.log(title);
  console.table(
    JSON.parse(JSON.stringify(table, (_, value) => (typeof value === "number" ? Number(value.toFixed(1)) : value))),
  );
}

/** After one go that warms it up. */
async function typical(side: () => Promise<number>): Promise<number> {
  const times: number[] = [];
  for (let round = 0; round <= ROUNDS; round += 1) {
    times.push(await side());
  }
  return median(times.slice(1));
}

function typicalTime(work: () => Promise<unknown>): Promise<number> {
  return typical(async () => (await timed(work)).ms);
}

async function timeToFirstAnswer(dataDir: string): Promise<number> {
  const { ms, result: server } = await timed(async () => {
    const started = await startServer({ dataDir });
    await started.api.get("/inbox");
    return started;
  });
  await server.stop();
  return ms;
}

async function idleUse(server: TestServer): Promise<Table> {
  await sleep(SETTLE_MS);
  const before = await usageOf(server);
  await sleep(IDLE_MS);
  const after = await usageOf(server);
  return {
    "Idle CPU (% of a core)": { value: (100 * (after.cpuMs - before.cpuMs)) / IDLE_MS },
    "Idle queries a second": { value: (1000 * (after.queries - before.queries)) / IDLE_MS },
    "Idle resident memory (MB)": { value: after.rss / MB },
  };
}

async function pageWeights(server: TestServer, page: Page, addresses: Map<string, string>): Promise<Table> {
  const table: Table = {};
  for (const [route, address] of addresses) {
    const before = await usageOf(server);
    await loadPage(page, server.url + address);
    const fetched = await fetchedBy(page);
    const scripts = new Map(fetched.filter(({ url }) => url.endsWith(".js")).map(({ url, bytes }) => [url, bytes]));
    table[route] = {
      "JavaScript (KB, gzip)": Math.round([...scripts.values()].reduce((sum, bytes) => sum + bytes, 0) / KB),
      "API calls": fetched.filter(({ url }) => url.includes("/api/")).length,
      queries: (await usageOf(server)).queries - before.queries,
    };
  }
  await page.goto("about:blank");
  return table;
}

/** The first thousand fill the caches, so growth is what the later ones add. */
async function memoryUse(server: TestServer): Promise<Table> {
  const table: Table = {};
  for (let thousands = 1; thousands <= ROUNDS; thousands += 1) {
    await finishGoal(server.api, LARGE_GOAL);
    const { heapUsed, rss } = await usageOf(server, { collected: true });
    const before = Object.values(table).at(-1)?.heap;
    const growth = before === undefined ? {} : { growth: heapUsed / MB - before };
    table[`After ${thousands},000 runs`] = { heap: heapUsed / MB, resident: rss / MB, ...growth };
  }
  return table;
}

async function callTimes(server: TestServer, page: Page): Promise<Table> {
  const table: Table = {};
  for await (const [name, { next, page: address }] of operationsOn(server.api)) {
    // An act sets off work, which must not be timed with the call that follows it.
    const nextCall = (): Promise<Call> => untilQuiet(server.api).then(next);
    const first = await nextCall();
    const before = await usageOf(server);
    await overRest(server, first);
    const row: Table[string] = { queries: (await usageOf(server)).queries - before.queries };
    for (const [column, send] of Object.entries(await interfacesOf(server, first))) {
      row[column] = await typical(async () => {
        const call = await nextCall();
        return (await timed(() => send(server, call))).ms;
      });
    }
    if (address) {
      row.page = await typical(() => loadPage(page, server.url + address));
      await page.goto("about:blank");
    }
    table[name] = row;
  }
  return table;
}

confineToScratchFolder();
const model = await startModel();
const server = await startProbedServer();
const { browser, page } = await openBrowser(server);
show("Pages, with the sample", await pageWeights(server, page, await playSample(server.api)));
const idle = await idleUse(server);
await addAgent(server.api, model.url);
show("Memory, in MB, with garbage collected", await memoryUse(server));
const coder = await addCoder(server.api);
show("Operations, in milliseconds", await callTimes(server, page));
await browser.close();
await server.stop();
model.stop();
await coder.close();
show("Starting and resting", {
  "From reins start to its first answer (ms)": { value: await typical(() => timeToFirstAnswer(server.dataDir)) },
  "reins --version (ms)": { value: await typicalTime(() => reins(["--version"])) },
  ...idle,
});
