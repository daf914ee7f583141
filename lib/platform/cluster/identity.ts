import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { z } from "zod";
import { config, dataPath, keyPath } from "../config";
import { db, type Reader } from "../db/connection";
import { exclusively } from "../db/exclusively";
import type { ProcessRole } from "../db/store";
import { readSetting, writeSetting } from "../db/stored";
import { transact } from "../db/transact";
import { deriveKey, randomSecret } from "../secrets";
import { STORE_MARKER } from "./store-marker";

const SETTING = "cluster";

const identity = z.object({ keys: z.string(), store: z.string() });

type Identity = z.infer<typeof identity>;

/** For start-up. The first server to use a database ties it to its own folder and keys. */
export function checkIdentity(role: ProcessRole): Promise<void> {
  return exclusively(SETTING, async () => {
    if (role === "server" && !(await readSetting(db(), SETTING, identity))) {
      await claimDatabase();
    }
    await requireIdentity(db(), role);
  });
}

/** Refuses a process whose keys, or a server whose git store, are not the ones that the database was set up with. */
export async function requireIdentity(reader: Reader, role: ProcessRole): Promise<void> {
  const { dataDir, keysDir } = config();
  const known = await readSetting(reader, SETTING, identity);
  if (!known) {
    refuse("No server has used this database yet. Start one first.");
  }
  if (role === "server" && readMarker() !== known.store) {
    refuse(`${dataDir} does not hold this database's git store. Every server needs the same REINS_DATA_DIR.`);
  }
  // A worker that made a proof key of its own would break the chain.
  const needed = role === "worker" ? ["master.key", "proof.key"] : ["master.key"];
  if (!needed.every((name) => existsSync(keyPath(name))) || keysMark() !== known.keys) {
    refuse(`${keysDir} does not hold this database's keys. Copy a server's keys folder there, or set REINS_KEYS_DIR.`);
  }
}

/** For data that is on its way to PostgreSQL, where the first server to start could otherwise claim it from any folder. */
export async function tieToFolder(writer: Reader): Promise<void> {
  await writeSetting(writer, SETTING, ownIdentity());
}

function refuse(message: string): never {
  throw new Error(message);
}

function readMarker(): string {
  return existsSync(dataPath(STORE_MARKER)) ? readFileSync(dataPath(STORE_MARKER), "utf8") : "";
}

function keysMark(): string {
  return deriveKey("identity").toString("hex");
}

/** A marker is never replaced, since the database that knows it would then refuse the folder for good. */
function ownIdentity(): Identity {
  if (readMarker() === "") {
    mkdirSync(dataPath("projects"), { recursive: true });
    writeFileSync(dataPath(STORE_MARKER), randomSecret(), { flush: true });
  }
  return { keys: keysMark(), store: readMarker() };
}

async function claimDatabase(): Promise<void> {
  if (readMarker() !== "" && readdirSync(dataPath("projects")).some((name) => !name.startsWith("."))) {
    refuse(`${config().dataDir} holds the git store of another database. Check REINS_DATABASE_URL and REINS_DATA_DIR.`);
  }
  const own = ownIdentity();
  await transact((tx) => writeSetting(tx, SETTING, own));
}
