import { copyFileSync } from "node:fs";
import path from "node:path";
import { expect, test } from "@playwright/test";
import { createDatabase, startPostgres } from "@/lib/testing/postgres";
import { scratchFolder } from "@/lib/testing/repository";
import { startServer, startWorker } from "@/lib/testing/server";
import { reins, verifiedChain } from "../keeping-fixture";

const isIdle = async ({ api }) => (await api.get("/workers")).jobs.due === 0;

test("a backup taken while serving comes back whole, moves to PostgreSQL, and comes back from there", async () => {
  const first = await startServer();
  const { goal_id } = await first.api.post("/sample");
  const [early, late] = [scratchFolder(), scratchFolder()];
  await reins({ REINS_DATA_DIR: first.dataDir }, "backup", early);
  await expect(reins({ REINS_DATA_DIR: first.dataDir }, "backup", early)).rejects.toThrow("is not empty");
  await expect(reins({ REINS_DATA_DIR: first.dataDir }, "backup", `${early}/reins.db`)).rejects.toThrow("is a file");
  await expect(reins({ REINS_DATA_DIR: first.dataDir }, "restore", early)).rejects.toThrow("is not empty");
  await first.stop();

  const dataDir = scratchFolder();
  await expect(reins({ REINS_DATA_DIR: dataDir }, "restore", late)).rejects.toThrow("is not a whole backup");
  await reins({ REINS_DATA_DIR: dataDir }, "restore", early);
  const second = await startServer({ dataDir });
  await expect.poll(() => isIdle(second), { timeout: 60_000 }).toBe(true);
  const chain = await verifiedChain(second);
  const goal = await second.api.get(`/goals/${goal_id}`);
  expect(goal.root.status).toBe("in_review");

  const postgres = await startPostgres();
  const env = { REINS_DATA_DIR: dataDir, REINS_DATABASE_URL: await createDatabase(postgres.url) };
  await expect(reins(env, "move")).rejects.toThrow("Stop it first");
  await second.stop();
  await reins(env, "move");
  await expect(startServer({ dataDir })).rejects.toThrow("is on PostgreSQL");
  await expect(reins({ REINS_DATA_DIR: dataDir }, "reset-password", "a@example.com")).rejects.toThrow("on PostgreSQL");
  const url = { REINS_DATABASE_URL: env.REINS_DATABASE_URL };
  await expect(startServer({ env: url })).rejects.toThrow("does not hold this database's git store");
  const mistaken = { REINS_DATABASE_URL: await createDatabase(postgres.url) };
  await expect(startServer({ dataDir, env: mistaken })).rejects.toThrow("holds the git store of another database");
  await expect(reins({ ...env, ...mistaken }, "backup", late)).rejects.toThrow("No server has used this database");
  const third = await startServer({ dataDir, env });
  expect(await third.api.get(`/goals/${goal_id}`)).toEqual(goal);
  await reins(env, "backup", late);
  const someKeys = scratchFolder();
  copyFileSync(path.join(dataDir, "keys/master.key"), path.join(someKeys, "master.key"));
  await expect(startWorker(third, { ...url, REINS_KEYS_DIR: someKeys })).rejects.toThrow("this database's keys");
  await third.stop();

  const anew = {
    REINS_DATA_DIR: scratchFolder(),
    REINS_KEYS_DIR: scratchFolder(),
    REINS_DATABASE_URL: await createDatabase(postgres.url),
  };
  await expect(reins({ ...anew, REINS_DATABASE_URL: env.REINS_DATABASE_URL }, "restore", late)).rejects.toThrow(
    "not empty",
  );
  await reins(anew, "restore", late);
  const fourth = await startServer({ dataDir: anew.REINS_DATA_DIR, env: anew });
  expect(await verifiedChain(fourth)).toEqual(chain);
  const { id, commit } = await fourth.api.get(`/proposals/${goal.root.proposal_id}`);
  await fourth.api.post(`/proposals/${id}/approve`, { commit });
  await expect.poll(async () => (await fourth.api.get(`/proposals/${id}`)).status).toBe("applied");
  await fourth.stop();
  await postgres.stop();
});
