// `npm run keep-format`: adds this version's stored data to the archives that every later version must open.
import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { startServer } from "@/lib/testing/server";
import { migrations } from "@/prisma/generated/migrations";
import { all, reins } from "../keeping-fixture";
import { readBack } from "./read-back";

const archive = path.join(import.meta.dirname, `format-${migrations.length}.tar.gz`);
if (existsSync(archive)) {
  throw new Error(`${archive} exists, and a kept archive never changes.`);
}

const folder = mkdtempSync(path.join(tmpdir(), "reins-format-"));
const server = await startServer();
await server.api.post("/sample");
const isBusy = async () =>
  (await server.api.get("/workers")).jobs.due > 0 ||
  (await all(server.api, "/runs")).some(({ status }) => status === "queued" || status === "running");
do {
  await sleep(5000);
} while (await isBusy());
writeFileSync(path.join(folder, "answers.json"), JSON.stringify(await readBack(server)));
await server.stop();
await reins({ REINS_DATA_DIR: server.dataDir }, "backup", path.join(folder, "backup"));
execFileSync("tar", ["-czf", archive, "--numeric-owner", "-C", folder, "answers.json", "backup"]);
rmSync(folder, { recursive: true });
console.log(`Wrote ${archive}.`);
