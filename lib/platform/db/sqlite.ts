import { PrismaClient } from "@/prisma/generated/client";
import { migrations } from "@/prisma/generated/migrations";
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
  const writer = new PrismaClient({ adapter: new SqliteAdapter({ url: file }) });
  await writer.$executeRaw`PRAGMA synchronous = FULL`;
  // Otherwise what a savepoint would restore spills into a temporary file.
  await writer.$executeRaw`PRAGMA temp_store = MEMORY`;
  const reader = new PrismaClient({ adapter: new SqliteAdapter({ url: file, readonly: true }) });
  const close = async (): Promise<void> => {
    await reader.$disconnect();
    await writer.$disconnect();
  };
  return { reader, writer, cluster: null, close };
}
