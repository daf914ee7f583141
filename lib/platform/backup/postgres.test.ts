import { writeFileSync } from "node:fs";
import { expect, inject, test, vi } from "vitest";
import { createActor, withDatabase } from "@/lib/testing/database";
import { createDatabase } from "@/lib/testing/postgres";
import { scratchFolder } from "@/lib/testing/repository";
import { checkIdentity } from "../cluster/identity";
import { keyPath } from "../config";
import { closeDatabase, db, openDatabase } from "../db/connection";
import { backUp } from "./back-up";
import { restore } from "./restore";

withDatabase();

const postgres = inject("postgres");

function useNewFolder() {
  vi.stubEnv("REINS_DATA_DIR", scratchFolder());
  Reflect.deleteProperty(globalThis, Symbol.for("reins.config"));
}

test("a backup of PostgreSQL moves into another, which takes only the restored folder", async () => {
  const { id } = await createActor("admin");
  await checkIdentity("server");
  writeFileSync(keyPath("proof.key"), "the key");
  const backup = scratchFolder();
  await backUp(backup);
  await closeDatabase();

  vi.stubEnv("REINS_DATABASE_URL", await createDatabase(postgres.url));
  useNewFolder();
  await restore(backup);
  await openDatabase();
  await checkIdentity("server");
  expect(await db().user.count({ where: { id } })).toBe(1);
  useNewFolder();
  await expect(checkIdentity("server")).rejects.toThrow("does not hold this database's git store");
});
