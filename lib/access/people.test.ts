import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import { handleRest } from "@/lib/api/handlers";
import { limits } from "@/lib/base/limits";
import { db } from "@/lib/platform/db/connection";
import { transact } from "@/lib/platform/db/transact";
import { INSTANCE, readEvents } from "@/lib/platform/events/log";
import { createActor, withDatabase } from "@/lib/testing/database";
import { race } from "@/lib/testing/race";
import { reinsAs } from "@/lib/testing/runtime";
import { admitIdentity } from "./admit-identity";
import { checkCredentials } from "./check-credentials";
import { acceptInvitation } from "./invitations";
import { browserMark } from "./known-browser";
import { readClaim } from "./read-claim";
import { resetPassword } from "./reset-password";
import { openSession } from "./session-records";
import { issueSetupLink, setupLinkIsValid } from "./setup-link";
import { readSignInProviders } from "./sign-in-providers";
import { createToken, tokenActor } from "./tokens";
import { actorOf } from "./users";

// The real hash is slow on purpose, and check-credentials.test.ts covers it.
vi.mock("./passwords", () => ({
  hashPassword: async (password) => `hash of ${password}`,
  passwordMatches: async (password, hash) => hash === `hash of ${password}`,
}));

withDatabase();

const PASSWORD = "a long enough password";
const EMAIL = "new@example.com";
const PROVIDER = { id: "oidc", issuer: "https://id.example.com" };

/** Like the bootstrap token's owner, this admin has no way to sign in. */
let keeper: unknown;
let admin: unknown;

beforeEach(async () => {
  await transact(async (tx) => {
    for (const table of ["apiToken", "user", "accessLink", "signInTally", "event"]) {
      await tx[table].deleteMany();
    }
  });
  keeper = await createActor("admin");
  admin = reinsAs(keeper);
});

afterEach(() => vi.useRealTimers());

const tokenIn = ({ url }) => new URL(url).searchParams.get("token");
const accept = (link, name = "New person") => acceptInvitation({ token: tokenIn(link), name, password: PASSWORD });
const invite = (roles = ["member"], email = EMAIL) => admin.invitations.create({ email, roles });
const joined = async (roles, email) => actorOf(await accept(await invite(roles, email)), "web");
const sessionsOf = async ({ id }) => (await db().session.findMany({ where: { userId: id } })).map((one) => one.id);

async function history() {
  const events = (await readEvents(INSTANCE, 0, 100)).filter(({ type }) => type === "access.changed");
  return events.map(({ actor, data }) => [actor?.name ?? null, data.action, data.detail]);
}

describe("an invitation", () => {
  test("makes one account with its roles, however many race for it", async () => {
    const link = await invite(["reviewer", "member", "member"], " New@Example.com ");
    expect(JSON.stringify(await db().accessLink.findMany())).not.toContain(tokenIn(link));
    expect((await race([accept(link), accept(link)])).refusal.code).toBe("forbidden");
    const id = await checkCredentials({ email: EMAIL, password: PASSWORD });
    expect(await admin.people.get({ id })).toMatchObject({ roles: ["member", "reviewer"], ways_in: ["password"] });
    await expect(invite()).rejects.toThrow("email: Someone here has this address");
  });

  test.each([
    ["is replaced", () => invite()],
    ["is revoked", ({ id }) => admin.invitations.revoke({ id })],
    ["expires", () => vi.setSystemTime(Date.now() + limits.invitationMs)],
    [
      "has an author who is an admin no more",
      async () => {
        await joined(["admin"], "other@example.com");
        await admin.people.update({ id: keeper.id, roles: ["member"] });
      },
    ],
  ])("is void, by link and by provider, once it %s", async (why, end) => {
    const link = await invite();
    await end(link);
    await expect(accept(link)).rejects.toMatchObject({ code: "forbidden" });
    const admission = await admitIdentity(PROVIDER, { subject: "1", name: null, emails: [EMAIL] });
    expect(admission.refusal).toBe(why === "is replaced" ? undefined : "uninvited");
  });

  test("is not a reset link, and a reset link is not one", async () => {
    const [invitation, reset] = [await invite(), await admin.people.resetLink({ id: keeper.id })];
    await expect(accept(reset)).rejects.toMatchObject({ code: "forbidden" });
    await expect(resetPassword({ token: tokenIn(invitation), password: PASSWORD })).rejects.toThrow("Ask an admin");
    expect((await admin.invitations.list({})).items).toMatchObject([{ email: EMAIL, status: "open" }]);
  });

  test("of an admin voids the set-up link, and that of a member does not", async () => {
    const token = tokenIn({ url: await issueSetupLink() });
    await joined(["member"]);
    expect(await setupLinkIsValid(token)).toBe(true);
    await joined(["admin"], "other@example.com");
    expect(await setupLinkIsValid(token)).toBe(false);
  });
});

describe("people", () => {
  test("see each other's names and roles, and only an admin sees addresses", async () => {
    const viewer = await joined(["viewer"]);
    expect((await reinsAs(viewer).people.list({})).items).toMatchObject([
      { name: keeper.name, roles: ["admin"], email: null, ways_in: null },
      { email: EMAIL },
    ]);
    expect((await admin.people.get({ id: viewer.id })).email).toBe(EMAIL);
  });

  test("lose every way in when removed, keep their name, and get none of it back with a new invitation", async () => {
    const person = await joined(["reviewer"]);
    const { id } = person;
    const { token } = await createToken(person, { name: "Script", roles: ["reviewer"] });
    await openSession(id, "password");
    await admitIdentity(PROVIDER, { subject: "1", name: null, emails: [EMAIL] });
    const reset = await admin.people.resetLink({ id });
    await admin.people.remove({ id });
    await expect(checkCredentials({ email: EMAIL, password: PASSWORD })).rejects.toThrow("is wrong");
    await expect(resetPassword({ token: tokenIn(reset), password: PASSWORD })).rejects.toThrow("Ask an admin");
    await expect(openSession(id, "password")).rejects.toMatchObject({ code: "not_found" });
    expect(await admitIdentity(PROVIDER, { subject: "1", name: null, emails: [EMAIL] })).toEqual({
      refusal: "uninvited",
    });
    expect((await admin.people.list({ removed: true })).items).toMatchObject([{ name: "New person", roles: [] }]);
    expect(await accept(await invite(["viewer"]), "Another name")).toMatchObject({ id, name: "New person" });
    await expect(tokenActor(token)).rejects.toThrow("revoked");
    expect(await sessionsOf(person)).toEqual([]);
  });

  test("keep one admin who can sign in, even when two step down at once", async () => {
    const last = { code: "conflict", message: expect.stringContaining("last admin") };
    await expect(admin.people.remove({ id: keeper.id })).rejects.toMatchObject(last);
    const first = await joined(["admin"]);
    await expect(admin.people.remove({ id: first.id })).rejects.toMatchObject(last);
    await expect(admin.people.update({ id: first.id, roles: ["member"] })).rejects.toMatchObject(last);
    const second = await joined(["admin"], "other@example.com");
    await race([first, second].map(({ id }) => admin.people.remove({ id })));
    expect((await admin.people.remove({ id: keeper.id })).removed_at).not.toBeNull();
  });

  test("leave a record of each step, and a stranger's address leaves none", async () => {
    const { id } = await joined(["member"]);
    await openSession(id, "password");
    for (const email of [EMAIL, "stranger@example.com"]) {
      await expect(checkCredentials({ email, password: "a guess" })).rejects.toThrow("is wrong");
    }
    await admin.people.update({ id, roles: ["reviewer"] });
    await admin.people.remove({ id });
    expect(await history()).toEqual([
      [keeper.name, "invited", "member"],
      ["New person", "joined", "member"],
      ["New person", "signed_in", "password"],
      [null, "sign_in_failed", "password"],
      [keeper.name, "roles_changed", "from member to reviewer"],
      [keeper.name, "removed", null],
    ]);
  });
});

describe("a password", () => {
  const NEXT = "another long password";

  test("changes only with the current one, and that signs out every other browser", async () => {
    const person = await joined(["viewer"]);
    const [sessionId] = [await openSession(person.id, "password"), await openSession(person.id, "password")];
    const { changePassword } = reinsAs({ ...person, sessionId }).people;
    await expect(changePassword({ current_password: NEXT, new_password: NEXT })).rejects.toThrow("current_password: ");
    await changePassword({ current_password: PASSWORD, new_password: NEXT });
    expect(await sessionsOf(person)).toEqual([sessionId]);
    expect(await checkCredentials({ email: EMAIL, password: NEXT })).toBe(person.id);
  });

  test("is reset once by a link, which ends sessions, tokens and devices, and unties providers", async () => {
    const person = await joined(["viewer"]);
    await openSession(person.id, "password");
    await admitIdentity(PROVIDER, { subject: "1", name: null, emails: [EMAIL] });
    const { token } = await createToken(person, { name: "Script", roles: ["viewer"] });
    const device = { id: "device", userId: person.id, name: "Phone", address: "", fingerprint: "", told: "[]" };
    await transact((tx) => tx.recipient.create({ data: device }));
    const reset = { token: tokenIn(await admin.people.resetLink({ id: person.id })), password: NEXT };
    await expect(resetPassword({ ...reset, password: "short" })).rejects.toThrow("password: ");
    await resetPassword(reset);
    await expect(resetPassword(reset)).rejects.toMatchObject({ code: "forbidden" });
    expect([await sessionsOf(person), await db().identity.count(), await db().recipient.count()]).toEqual([[], 0, 0]);
    await expect(tokenActor(token)).rejects.toThrow("revoked");
    expect(await checkCredentials({ email: EMAIL, password: NEXT })).toBe(person.id);
  });

  test("still works on its owner's browser after a stranger's guesses, and another person's mark is no help", async () => {
    const { id } = await joined(["viewer"]);
    const attempt = (password, mark) => checkCredentials({ email: EMAIL, password, mark });
    await Promise.allSettled(Array.from({ length: limits.signInAttempts }, () => attempt("a guess")));
    await expect(attempt(PASSWORD, browserMark(keeper.email))).rejects.toMatchObject({ code: "rate_limited" });
    expect(await attempt(PASSWORD, browserMark(EMAIL))).toBe(id);
  });
});

describe("a provider", () => {
  test("lets an invited address in once, and from then on only its subject", async () => {
    await invite(["reviewer"]);
    const { userId } = await admitIdentity(PROVIDER, { subject: "1", name: "Two\nlines", emails: [EMAIL] });
    expect(await admin.people.get({ id: userId })).toMatchObject({ name: "Two lines", roles: ["reviewer"] });
    expect(await admitIdentity(PROVIDER, { subject: "1", name: null, emails: [keeper.email] })).toEqual({ userId });
    expect(await admitIdentity(PROVIDER, { subject: "2", name: null, emails: [EMAIL] })).toEqual({
      refusal: "tied_to_another",
    });
    const elsewhere = { id: "oidc", issuer: "https://other.example.com" };
    expect(await admitIdentity(elsewhere, { subject: "1", name: null, emails: [] })).toEqual({ refusal: "unverified" });
  });

  test.each([
    [true, [EMAIL]],
    ["true", [EMAIL]],
    [false, []],
    ["false", []],
    [undefined, []],
  ])("that gives email_verified as %j vouches for %j", async (email_verified, emails) => {
    const claim = await readClaim(PROVIDER, { sub: "1", email: "New@Example.com", email_verified }, "");
    expect(claim.emails).toEqual(emails);
  });

  test("that is half set up, or not on https, stops the start with the variable's name", () => {
    const client = { REINS_OIDC_CLIENT_ID: "reins", REINS_OIDC_CLIENT_SECRET: "secret" };
    expect(readSignInProviders({ REINS_OIDC_ISSUER: "" })).toEqual([]);
    expect(() => readSignInProviders(client)).toThrow("REINS_OIDC_ISSUER: Set this too");
    expect(() => readSignInProviders({ ...client, REINS_OIDC_ISSUER: "http://id.example.com" })).toThrow("Use https");
    expect(() => readSignInProviders({ REINS_GITHUB_CLIENT_ID: "x" })).toThrow("REINS_GITHUB_CLIENT_SECRET");
  });
});

describe("an open stream", () => {
  async function listen(person, options) {
    const { id, token } = await createToken(person, { name: "Listener", roles: person.roles, ...options });
    const headers = { authorization: `Bearer ${token}` };
    const { body } = await handleRest(new Request("http://127.0.0.1/api/v1/live", { headers }));
    const heard = { tokenId: id, text: "" };
    const sink = new WritableStream({ write: (text) => void Object.assign(heard, { text: heard.text + text }) });
    heard.ended = body.pipeThrough(new TextDecoderStream()).pipeTo(sink);
    await expect.poll(() => heard.text).toContain("appended");
    return heard;
  }

  test.each([
    ["its token is revoked", "is revoked", (_id, { tokenId }) => admin.tokens.revoke({ id: tokenId })],
    ["its person is removed", "is revoked", (id) => admin.people.remove({ id })],
    ["a role is taken", "roles have changed", (id) => admin.people.update({ id, roles: ["viewer"] })],
  ])("ends when %s, and not when a role is added", async (_when, reason, takeAway) => {
    const person = await joined(["member"]);
    const heard = await listen(person);
    await admin.people.update({ id: person.id, roles: ["member", "reviewer"] });
    await expect.poll(() => heard.text).toContain("access.changed");
    await takeAway(person.id, heard);
    await heard.ended;
    expect(heard.text).toContain(reason);
  });

  test("ends when its token expires, with no event to say so", async () => {
    const person = await joined(["member"]);
    vi.useFakeTimers({ toFake: ["Date"] });
    const heard = await listen(person, { expires_in_days: 0.000001 });
    vi.setSystemTime(Date.now() + 1000);
    await heard.ended;
    expect(heard.text).toContain("is expired");
  });
});
