import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { z } from "zod";
import { config, dataPath, keyPath } from "../config";
import { db } from "../db/connection";
import { exclusively } from "../db/exclusively";
import type { ProcessRole } from "../db/store";
import { readSetting, writeSetting } from "../db/stored";
import { transact } from "../db/transact";
import { deriveKey, randomSecret } from "../secrets";

const SETTING = "cluster";

const identity = z.object({ keys: z.string(), store: z.string() });

/** It lies among the projects, so that it goes wherever their git stores go. */
function markerFile(): string {
  return dataPath("projects", ".store-id");
}

/** Refuses a process whose keys, or a server whose git store, are not the ones that the database was set up with. */
export function checkIdentity(role: ProcessRole): Promise<void> {
  return exclusively(SETTING, async () => {
    const known = await readSetting(db(), SETTING, identity);
    if (!known) {
      return role === "server" ? recordIdentity() : refuse("No server has used this database yet. Start one first.");
    }
    if (role === "server" && !(existsSync(markerFile()) && readFileSync(markerFile(), "utf8") === known.store)) {
      refuse(
        `${config().dataDir} does not hold this database's git store. Every server needs the same REINS_DATA_DIR.`,
      );
    }
    if (!existsSync(keyPath("master.key")) || deriveKey("identity").toString("hex") !== known.keys) {
      refuse(
        `${config().keysDir} does not hold this database's keys. Copy a server's keys folder there, or set REINS_KEYS_DIR.`,
      );
    }
  });
}

function refuse(message: string): never {
  throw new Error(message);
}

async function recordIdentity(): Promise<void> {
  const known = { keys: deriveKey("identity").toString("hex"), store: randomSecret() };
  mkdirSync(dataPath("projects"), { recursive: true });
  writeFileSync(markerFile(), known.store, { flush: true });
  await transact((tx) => writeSetting(tx, SETTING, known));
}
