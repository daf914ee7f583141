import { readdirSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { expect } from "@playwright/test";
import { startModelServer } from "@/lib/testing/model-server";
import { startRecordServer } from "@/lib/testing/record-server";
import { createRepository, openRepository, scratchFolder } from "@/lib/testing/repository";
import { freePort, startServer, startWorker, type TestProcess } from "@/lib/testing/server";
import { addCast, script } from "./cast";
import { checkInvariants, processesIn } from "./invariants";
import { Load, type Random } from "./load";

/** With a `databaseUrl` there are two workers beside the server, and any of the three may be the one to die. */
export type Trial = { seed: number; kills: number; databaseUrl?: string };

const LONGEST_LIFE_MS = 1000;
const SHARE_ANSWERED = 2 / 3;
const THOROUGH_KILLS = 50;
const RECOVERY = { timeout: 300_000, intervals: [250] };

/** A Lehmer generator, so that a seed gives the same acts and the same delays. */
function randomFrom(seed: number): Random {
  let state = seed * 7919;
  return () => {
    state = (state * 48_271) % 2_147_483_647;
    return state / 2_147_483_647;
  };
}

export async function killAtRandom({ seed, kills, databaseUrl }: Trial): Promise<void> {
  const random = randomFrom(seed);
  const [models, records] = [await startModelServer(script), await startRecordServer()];
  const target = openRepository(scratchFolder());
  target.git("clone", "--quiet", "--bare", createRepository().path, ".");
  const shared: Record<string, string> = databaseUrl
    ? { REINS_DATABASE_URL: databaseUrl, REINS_LEASE_SECONDS: "4" }
    : {};
  const env = { ...shared, PORT: String(await freePort()) };
  let server = await startServer({ env });
  const workers: TestProcess[] = databaseUrl
    ? [await startWorker(server, shared), await startWorker(server, shared)]
    : [];
  const folders = [server, ...workers].map(({ dataDir }) => dataDir);
  await addCast(server.api, models.url);
  await server.api.post("/projects", { id: "project", repository: target.path });
  const load = new Load(random, records);

  for (let kill = 0; kill < kills; kill += 1) {
    // However slow the machine, some kills must fall among the requests, and the rest among the work that they start.
    await server.api.get("/goals?limit=1");
    const acting = load.act(server.api);
    await (random() < SHARE_ANSWERED ? acting : undefined);
    await sleep(random() ** 2 * LONGEST_LIFE_MS);
    const index = Math.floor(random() * (workers.length + 1));
    const victim = workers[index] ?? server;
    await victim.kill();
    await acting;
    if (victim === server) {
      server = await startServer({ env, dataDir: victim.dataDir });
    } else {
      workers[index] = await startWorker(server, shared, victim.dataDir);
    }
  }

  const isAtWork = async (): Promise<boolean> => {
    const { api } = server;
    const running = (await api.get("/goals?status=running")).items.length + (await api.get("/workers")).jobs.due;
    return (await load.decide(api)) + running > 0;
  };
  await expect.poll(isAtWork, RECOVERY).toBe(false);
  await checkInvariants(server, { load, target, requests: models.requests });
  if (kills >= THOROUGH_KILLS) {
    expect(Object.values(load.acknowledged), "each kind of act was tried").not.toContainEqual([]);
  }

  await Promise.all([server, ...workers].map((one) => one.kill()));
  await expect.poll(() => processesIn(folders), "no process outlives Reins").toEqual([]);
  server = await startServer({ env, dataDir: server.dataDir });
  for (const { dataDir } of workers) {
    await (await startWorker(server, shared, dataDir)).stop();
  }
  await server.stop();
  const files = folders.flatMap((folder) => readdirSync(folder, { recursive: true, encoding: "utf8" }));
  const leftOver = files.filter((file) => /^trash\/|\/workspaces\//.test(file));
  expect(leftOver, "no workspace outlives a restart").toEqual([]);
  await Promise.all([models.close(), records.close()]);
}
