import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { expect, test } from "@playwright/test";
import { scratchFolder } from "@/lib/testing/repository";
import { startServer } from "@/lib/testing/server";
import { all, reins } from "./keeping-fixture";
import { readBack } from "./stored/read-back";

const ARCHIVES = path.join(import.meta.dirname, "stored");

for (const archive of readdirSync(ARCHIVES).filter((name) => name.endsWith(".tar.gz"))) {
  test(`the data in ${archive} opens whole, and its waiting proposal lands`, async () => {
    const [folder, dataDir] = [scratchFolder(), scratchFolder()];
    execFileSync("tar", ["-xzf", path.join(ARCHIVES, archive), "--no-same-owner", "-C", folder]);
    await reins({ REINS_DATA_DIR: dataDir }, "restore", path.join(folder, "backup"));
    const server = await startServer({ dataDir });
    const { api } = server;
    expect(await readBack(server)).toMatchObject(JSON.parse(readFileSync(path.join(folder, "answers.json"), "utf8")));

    const fix = (await all(api, "/goals")).find(({ title }) => title === "Fix 11st, 12nd and 13rd");
    const [{ id, commit }] = (await api.get(`/proposals?goal_id=${fix.id}`)).items;
    await api.post(`/proposals/${id}/approve`, { commit });
    await expect.poll(async () => (await api.get(`/proposals/${id}`)).status).toBe("applied");
    await server.stop();
  });
}
