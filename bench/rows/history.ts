// Every list, search and page at 100,000 runs and 1,000,000 events, against the last tenth of the same history.
import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import path from "node:path";
import type { Page } from "@playwright/test";
import { DATABASE_FILE } from "@/lib/platform/db/sqlite";
import { scratchFolder } from "@/lib/testing/repository";
import { startServer, type TestServer } from "@/lib/testing/server";
import { loadPage, openBrowser } from "../browser";
import { type Comparison, compare, compareQuietly, type Race, type Side, timed } from "../comparison";
import { multiply, RUNS_A_DAY } from "../history/multiply";
import { playWork } from "../history/play-work";
import { deepCursor, listRoutes, searchRoutes } from "../history/requests";
import { playSample } from "../sample";
import { Database } from "../sqlite.mjs";
import { until } from "../until";

type Instance = TestServer & { days: number };
type Pair = { large: Instance; small: Instance };
type Trial = Pick<Race, "name" | "reins" | "peer">;

/** The large history may take one and a half times as long as the small one. */
const TARGET = 0.67;

/** Pages whose content is drawn from all of history. */
const PAGES = ["/", "/goals", "/reviews", "/branches", "/runs", "/undo", "/audit", "/insights", "/releases/[id]"];

/** At every start the server stores its totals and then indexes its proofs, in the background. */
async function untilIndexed(dataDir: string): Promise<void> {
  const database = new Database(path.join(dataDir, DATABASE_FILE), { readonly: true });
  const newest = database.prepare("SELECT 1 FROM ProofText WHERE rowid = (SELECT max(seq) FROM Proof)");
  await until("the history to be indexed", async () => newest.get() !== undefined);
  database.close();
}

async function startOnHistory(seed: TestServer, runs: number): Promise<Instance> {
  const dataDir = scratchFolder();
  cpSync(seed.dataDir, dataDir, { recursive: true, verbatimSymlinks: true });
  multiply(dataDir, { runs, events: runs * 10 });
  const server = await startServer({ dataDir });
  await untilIndexed(dataDir);
  return { ...server, days: runs / RUNS_A_DAY };
}

function getting({ url, token }: TestServer, route: string): Side {
  return async () => {
    const { ms, result } = await timed(async () => {
      const response = await fetch(`${url}/api${route}`, { headers: { authorization: `Bearer ${token}` } });
      await response.arrayBuffer();
      return response;
    });
    assert.equal(result.status, 200, route);
    return ms;
  };
}

function trialOf({ large, small }: Pair, route: string): Trial {
  return { name: route, reins: getting(large, route), peer: getting(small, route) };
}

function idsIn(answer: { id?: string; items?: { id?: string; run_id?: string }[] }): unknown {
  return answer.items?.map(({ id, run_id }) => id ?? run_id) ?? answer.id;
}

/** The small history may end within the page, so the large one is asked for no more records than that has left. */
async function deepTrial(
  { large, small }: Pair,
  route: string,
  largeCursor: string,
  smallCursor: string,
): Promise<Trial> {
  const peer = `${route}&cursor=${deepCursor(smallCursor, small.days)}`;
  const limit = Math.max(1, (await small.api.get(peer)).items.length);
  const reins = `${route}&cursor=${deepCursor(largeCursor, large.days)}&limit=${limit}`;
  assert.equal((await large.api.get(reins)).items.length, limit, reins);
  return { name: reins, reins: getting(large, `/v1${reins}`), peer: getting(small, `/v1${peer}&limit=${limit}`) };
}

/** The two histories end alike, so each read must find the same records in both. A list is also read far into its past. */
async function checkedTrials(pair: Pair, routes: string[]): Promise<Trial[]> {
  const trials: Trial[] = [];
  for (const route of routes) {
    const [large, small] = [await pair.large.api.get(route), await pair.small.api.get(route)];
    assert.deepEqual(idsIn(large), idsIn(small), route);
    assert.deepEqual(large.unreadable ?? [], [], route);
    trials.push(trialOf(pair, `/v1${route}`));
    if (large.next_cursor && /\?[^&]*$/.test(route) && !route.includes("since=") && !route.includes("before=")) {
      trials.push(await deepTrial(pair, route, large.next_cursor, small.next_cursor));
    }
  }
  return trials;
}

/** The large history has about `times` as many runs in the period. */
async function insightRace(pair: Pair, days: number, times: number): Promise<Omit<Race, "rounds">> {
  const route = `/insights?days=${days}`;
  const [large, small] = [await pair.large.api.get(route), await pair.small.api.get(route)];
  assert.equal(Math.round(large.total.runs / small.total.runs), times);
  return { ...trialOf(pair, `/v1${route}`), name: `history/insights-${days}-days`, target: TARGET };
}

function pageTrial({ large, small }: Pair, page: Page, address: string): Trial {
  return {
    name: address,
    reins: () => loadPage(page, large.url + address),
    peer: () => loadPage(page, small.url + address),
  };
}

function worstFirst(comparisons: Comparison[]): Comparison[] {
  return comparisons.toSorted((a, b) => a.ratio - b.ratio);
}

/** The worst of hundreds of short timings is mostly noise, so each heat times the slowest of the last one for longer. */
async function slowestOf(
  name: string,
  trials: Trial[],
  heats: { keep: number; rounds: number }[],
): Promise<Comparison> {
  console.error(`Measuring ${name}, the slowest of ${trials.length}`);
  let [left, results]: [Trial[], Comparison[]] = [trials, []];
  for (const { keep, rounds } of heats) {
    results = [];
    for (const trial of left) {
      results.push(await compareQuietly({ ...trial, target: TARGET, rounds }));
    }
    const slowest = worstFirst(results).slice(0, keep);
    left = left.filter((trial) => slowest.some((result) => result.name === trial.name));
  }
  const [worst] = worstFirst(results);
  assert(worst);
  console.error(`It is ${worst.name}`);
  return { ...worst, name };
}

export async function* measure(): AsyncGenerator<Comparison> {
  const seed = await startServer();
  const { browser, page } = await openBrowser(seed);
  const addresses = await playSample(seed.api);
  await playWork(seed.api);
  await seed.stop();
  const pair = { small: await startOnHistory(seed, 10_000), large: await startOnHistory(seed, 100_000) };

  const heats = [
    { keep: 30, rounds: 1 },
    { keep: 5, rounds: 5 },
    { keep: 1, rounds: 21 },
  ];
  const lists = await checkedTrials(pair, await listRoutes(pair.small.api));
  yield await slowestOf("history/lists", [...lists, trialOf(pair, "/metrics")], heats);
  yield await slowestOf("history/searches", await checkedTrials(pair, await searchRoutes(pair.small.api)), heats);
  yield await compare({ ...(await insightRace(pair, 30, 1)), rounds: 21 });
  yield await compare({ ...(await insightRace(pair, 366, 10)), rounds: 21 });
  const pages = PAGES.map((route) => pageTrial(pair, page, addresses.get(route) ?? route));
  yield await slowestOf("history/pages", pages, [
    { keep: 2, rounds: 1 },
    { keep: 1, rounds: 5 },
  ]);

  await browser.close();
  await pair.large.stop();
  await pair.small.stop();
}
