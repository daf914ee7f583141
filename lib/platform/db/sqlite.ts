import { PrismaClient } from "@/prisma/generated/client";
import { migrations } from "@/prisma/generated/migrations";
import { Tap } from "./driver";
import { migrate } from "./migrate";
import { SqliteAdapter } from "./sqlite-adapter";
import type { Store } from "./store";

export const DATABASE_FILE = "reins.db";

/**
 * The adapter has one connection per client, on which a read would see another caller's open transaction
 * and a plain write would be rolled back with it. So the reader has a connection of its own.
 */
export async function openSqlite(file: string, mayMigrate = true): Promise<Store> {
  migrate(file, migrations, mayMigrate);
  const taps = {
    reader: new Tap(new SqliteAdapter({ url: file, readonly: true })),
    writer: new Tap(new SqliteAdapter({ url: file })),
  };
  const writer = new PrismaClient({ adapter: taps.writer });
  await writer.$executeRaw`PRAGMA synchronous = FULL`;
  // Otherwise what a savepoint would restore spills into a temporary file.
  await writer.$executeRaw`PRAGMA temp_store = MEMORY`;
  const reader = new PrismaClient({ adapter: taps.reader });
  const close = async (): Promise<void> => {
    await reader.$disconnect();
    await writer.$disconnect();
  };
  return { reader, writer, taps, cluster: null, close };
}
