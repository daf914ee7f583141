import { encode } from "next-auth/jwt";
import { afterEach, expect, test, vi } from "vitest";
import { limits } from "@/lib/base/limits";
import { transact } from "@/lib/platform/db/transact";
import { createActor, withDatabase } from "@/lib/testing/database";
import { authenticate } from "./authenticate";
import { sessionCookie } from "./session-cookie";
import { closeSession, openSession } from "./session-records";
import { createToken } from "./tokens";

withDatabase();
afterEach(() => vi.useRealTimers());

const who = (headers) => authenticate(new Headers(headers));

async function cookieFor({ id }, options) {
  const { name, secret } = sessionCookie();
  return `${name}=${await encode({ token: { sub: await openSession(id, "password") }, salt: name, secret, ...options })}`;
}

test("a session has the roles that its person has now, and ends with the person", async () => {
  const person = await createActor("admin");
  const [cookie, where] = [await cookieFor(person), { id: person.id }];
  await transact((tx) => tx.user.update({ where, data: { roles: '["viewer"]' } }));
  expect(await who({ cookie })).toMatchObject({ id: person.id, roles: ["viewer"], via: "web" });
  await transact((tx) => tx.user.delete({ where }));
  await expect(who({ cookie })).rejects.toMatchObject({ code: "unauthenticated" });
});

test("signing out voids every copy of that cookie and no other, and a session ends by itself", async () => {
  const person = await createActor("member");
  const [cookie, other] = [await cookieFor(person), await cookieFor(person, { maxAge: limits.sessionMs })];
  await closeSession((await who({ cookie })).sessionId);
  await expect(who({ cookie })).rejects.toMatchObject({ code: "unauthenticated" });
  expect((await who({ cookie: other })).id).toBe(person.id);
  vi.setSystemTime(Date.now() + limits.sessionMs);
  await expect(who({ cookie: other })).rejects.toMatchObject({ code: "unauthenticated" });
});

test.each([{ secret: "another instance" }, { maxAge: -60 }])("a cookie made with %j is refused", async (options) => {
  const cookie = await cookieFor(await createActor("admin"), options);
  await expect(who({ cookie })).rejects.toMatchObject({ code: "unauthenticated" });
});

test("another site cannot use the cookie, but can use a token", async () => {
  const admin = await createActor("admin");
  const headers = { cookie: await cookieFor(admin), "sec-fetch-site": "cross-site" };
  const { token } = await createToken(admin, { name: "Extension", roles: ["viewer"] });
  await expect(who(headers)).rejects.toMatchObject({ code: "forbidden" });
  expect((await who({ ...headers, authorization: `bearer ${token}` })).roles).toEqual(["viewer"]);
});

test("a bad token does not fall back on the cookie, and a proxy's own login does", async () => {
  const cookie = await cookieFor(await createActor("admin"));
  await expect(who({ cookie, authorization: "Bearer wrong" })).rejects.toMatchObject({ code: "unauthenticated" });
  expect((await who({ cookie, authorization: "Basic YTpi" })).via).toBe("web");
});
