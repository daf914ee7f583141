import { call } from "@orpc/server";
import { afterEach, expect, test, vi } from "vitest";
import { db } from "@/lib/platform/db/connection";
import { transact } from "@/lib/platform/db/transact";
import { createActor, withDatabase } from "@/lib/testing/database";
import { tokenOperations } from "./operations";
import { tokenActor } from "./tokens";

withDatabase();
afterEach(() => vi.useRealTimers());

const as = (actor, name, input) => call(tokenOperations[name], input, { context: { actor } });
const create = (actor, roles, more) => as(actor, "create", { name: "Script", roles, ...more });
const through = async (actor, roles, more) => tokenActor((await create(actor, roles, more)).token);

test("a token is shown once, stored hashed, and acts as its owner with its own roles", async () => {
  const admin = await createActor("admin");
  const { token, ...record } = await create(admin, ["reviewer"]);
  expect(token).toMatch(/^reins_[\w-]{43}$/);
  expect(await as(admin, "get", { id: record.id })).toEqual(record);
  expect(JSON.stringify(await db().apiToken.findMany())).not.toContain(token);
  expect(await tokenActor(token)).toMatchObject({ id: admin.id, roles: ["reviewer"], via: "api" });
});

test("a token loses a role when its owner does", async () => {
  const owner = await createActor("member", "reviewer");
  const { token } = await create(owner, ["member", "reviewer"]);
  await transact((tx) => tx.user.update({ where: { id: owner.id }, data: { roles: '["member"]' } }));
  expect((await tokenActor(token)).roles).toEqual(["member"]);
});

test("a token cannot make a stronger one, though its owner could", async () => {
  const member = await through(await createActor("admin"), ["member"]);
  await expect(create(member, ["member", "admin"])).rejects.toThrow("roles: You cannot grant admin");
  expect((await create(member, ["viewer"])).roles).toEqual(["viewer"]);
});

test("a token cannot make one that outlives it", async () => {
  const brief = await through(await createActor("admin"), ["admin"], { expires_in_days: 2 });
  await expect(create(brief, ["admin"], { expires_in_days: 3 })).rejects.toThrow("expires_in_days");
  expect((await create(brief, ["admin"])).expires_at).toBe(brief.expiresAt.toISOString());
});

test("an expired, revoked or unknown token is refused with the cause", async () => {
  const owner = await createActor("member");
  const [expiring, revoked] = [
    await create(owner, ["member"], { expires_in_days: 1 }),
    await create(owner, ["member"]),
  ];
  const first = await as(owner, "revoke", { id: revoked.id });
  vi.setSystemTime(expiring.expires_at);
  expect(await as(owner, "revoke", { id: revoked.id })).toEqual(first);
  await expect(tokenActor(expiring.token)).rejects.toThrow("is expired");
  await expect(tokenActor(revoked.token)).rejects.toThrow("is revoked");
  await expect(tokenActor("reins_unknown")).rejects.toMatchObject({ code: "unauthenticated" });
});

test("only an admin sees or revokes another person's token", async () => {
  const [owner, other, admin] = await Promise.all(["member", "member", "admin"].map((role) => createActor(role)));
  const { id } = await create(owner, ["member"]);
  expect((await as(other, "list", {})).items).toEqual([]);
  await expect(as(other, "get", { id })).rejects.toMatchObject({ code: "not_found" });
  await expect(as(other, "revoke", { id })).rejects.toMatchObject({ code: "not_found" });
  expect(await as(admin, "revoke", { id })).toMatchObject({ status: "revoked", owner: { id: owner.id } });
});

test("a read-only token cannot revoke its owner's stronger one", async () => {
  const admin = await createActor("admin");
  const { id } = await create(admin, ["admin"]);
  await expect(as(await through(admin, ["viewer"]), "revoke", { id })).rejects.toMatchObject({ code: "forbidden" });
});
