import { beforeEach, expect, test } from "vitest";
import { config } from "@/lib/platform/config";
import { db } from "@/lib/platform/db/connection";
import { transact } from "@/lib/platform/db/transact";
import { maskSecrets } from "@/lib/platform/masking";
import { createActor, withDatabase } from "@/lib/testing/database";
import { checkCredentials } from "./check-credentials";
import { prepareAccess } from "./prepare-access";
import { needsSetup, redeemSetupLink, setupLinkIsValid } from "./setup-link";
import { tokenActor } from "./tokens";

withDatabase();

const BOOTSTRAP = "a-bootstrap-token-of-enough-length";
const person = { name: "First admin", email: "admin@example.com", password: "a long password" };

beforeEach(async () => {
  config().bootstrapToken = undefined;
  await transact(async (tx) => {
    await tx.apiToken.deleteMany();
    await tx.user.deleteMany();
  });
});

async function start() {
  return new URL((await prepareAccess()).setupLink).searchParams.get("token");
}

test("the link makes an admin who can sign in, and is then gone for good", async () => {
  const token = await start();
  expect(JSON.stringify(await db().setting.findMany())).not.toContain(token);
  const admin = await redeemSetupLink({ ...person, email: " Admin@Example.com ", token });
  expect(admin).toMatchObject({ email: person.email, roles: ["admin"] });
  expect(await checkCredentials(person)).toBe(admin.id);
  expect([await setupLinkIsValid(token), await needsSetup()]).toEqual([false, false]);
  expect(await prepareAccess()).toEqual({ setupLink: null });
});

test("of several who race for the link, one wins", async () => {
  const token = await start();
  const tries = ["a", "b", "c"].map((name) => redeemSetupLink({ ...person, email: `${name}@example.com`, token }));
  const results = await Promise.allSettled(tries);
  expect(results.map((result) => result.reason?.code ?? "won").sort()).toEqual(["forbidden", "forbidden", "won"]);
  expect(await db().user.count()).toBe(1);
});

test("each start replaces the link", async () => {
  const [old, fresh] = [await start(), await start()];
  expect([await setupLinkIsValid(old), await setupLinkIsValid(fresh)]).toEqual([false, true]);
  await expect(redeemSetupLink({ ...person, token: old })).rejects.toThrow("used or replaced");
});

test.each([
  ["password", "short"],
  ["email", "nobody"],
  ["name", " \n"],
])("a bad %s is named, and does not use up the link", async (field, value) => {
  const token = await start();
  await expect(redeemSetupLink({ ...person, token, [field]: value })).rejects.toThrow(`${field}: `);
  expect(await setupLinkIsValid(token)).toBe(true);
});

test("the bootstrap token makes one admin, is masked, and leaves the link open", async () => {
  config().bootstrapToken = BOOTSTRAP;
  await start();
  expect(await setupLinkIsValid(await start())).toBe(true);
  expect((await tokenActor(BOOTSTRAP)).roles).toEqual(["admin"]);
  expect(await db().user.count()).toBe(1);
  expect(maskSecrets(BOOTSTRAP)).toBe("[masked]");
});

test("the bootstrap token does nothing on a database that has people", async () => {
  await createActor("viewer");
  config().bootstrapToken = BOOTSTRAP;
  await start();
  await expect(tokenActor(BOOTSTRAP)).rejects.toMatchObject({ code: "unauthenticated" });
});
