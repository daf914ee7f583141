import { existsSync } from "node:fs";
import { cp, readdir, readFile, rm } from "node:fs/promises";
import path from "node:path";
import { config, dataPath } from "../config";
import { DATABASE_FILE, openSqlite } from "../db/sqlite";
import { fromJson } from "../db/stored";
import { copyIfPresent, flushDisks, MANIFEST, makeEmptyFolder, manifest, OTHER_FILES } from "./backup-folder";
import { moveToPostgres } from "./move";

export async function restore(folder: string): Promise<string> {
  const { dataDir, keysDir, databaseUrl } = config();
  if (!existsSync(path.join(folder, MANIFEST))) {
    throw new Error(`${folder} is not a whole backup: it has no ${MANIFEST}. Name a folder that "reins backup" wrote.`);
  }
  const { taken_at, data_dir } = fromJson(manifest, await readFile(path.join(folder, MANIFEST), "utf8"));
  await makeEmptyFolder(dataDir, "Set REINS_DATA_DIR to an empty folder.");
  try {
    await copyIfPresent(folder, dataDir, ["keys", "projects", ...OTHER_FILES]);
    await cp(path.join(folder, DATABASE_FILE), dataPath(DATABASE_FILE));
    await rehome(data_dir);
    await (databaseUrl && moveToPostgres());
  } catch (error) {
    await Promise.all((await readdir(dataDir)).map((name) => rm(dataPath(name), { recursive: true, force: true })));
    throw error;
  }
  await flushDisks();
  const keys =
    keysDir === dataPath("keys") ? "" : ` Its keys are in ${dataPath("keys")}: see that ${keysDir} holds the same.`;
  return `The backup of ${taken_at} is restored to ${dataDir}.${keys} Start Reins.`;
}

/** Opening the copy migrates it, or refuses it. A repository that lay in the old data folder now lies in the new one. */
async function rehome(oldFolder: string): Promise<void> {
  const { writer, close } = await openSqlite(dataPath(DATABASE_FILE));
  try {
    for (const { id, repository } of await writer.project.findMany({ where: { sample: true } })) {
      await writer.project.update({
        where: { id },
        data: { repository: dataPath(path.relative(oldFolder, repository)) },
      });
    }
  } finally {
    await close();
  }
}
