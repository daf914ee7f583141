import { afterAll, beforeAll } from "vitest";
import type { Actor } from "@/lib/access/actor";
import type { Role } from "@/lib/access/roles";
import { newId } from "@/lib/base/ids";
import { closeDatabase, openDatabase } from "@/lib/platform/db/connection";
import { transact } from "@/lib/platform/db/transact";

/** Gives the test file a real, migrated database. */
export function withDatabase(): void {
  beforeAll(() => openDatabase());
  afterAll(closeDatabase);
}

export async function createActor(...roles: Role[]): Promise<Actor> {
  const id = newId("user");
  const person = { id, name: `Test ${roles.join(" and ")}`, email: `${id}@example.com` };
  await transact((tx) => tx.user.create({ data: { ...person, roles: JSON.stringify(roles) } }));
  return { ...person, roles, via: "api" };
}
