import { test } from "@playwright/test";
import { createDatabase, startPostgres } from "@/lib/testing/postgres";
import { killAtRandom } from "../crashes/kill-at-random";

const KILLS = 50;

test.describe.configure({ mode: "parallel" });

for (const seed of [11, 12, 13, 14, 15, 16]) {
  test(`${KILLS} random kills of a server on SQLite, seed ${seed}`, () => killAtRandom({ seed, kills: KILLS }));
}

for (const seed of [21, 22, 23, 24]) {
  test(`${KILLS} random kills among a server and two workers on PostgreSQL, seed ${seed}`, async () => {
    const postgres = await startPostgres();
    await killAtRandom({ seed, kills: KILLS, databaseUrl: await createDatabase(postgres.url) }).finally(postgres.stop);
  });
}
