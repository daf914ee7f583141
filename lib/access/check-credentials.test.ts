import { scrypt } from "node:crypto";
import { expect, test, vi } from "vitest";
import { transact } from "@/lib/platform/db/transact";
import { createActor, withDatabase } from "@/lib/testing/database";
import { checkCredentials } from "./check-credentials";
import { hashPassword } from "./passwords";

vi.mock("node:crypto", async (original) => {
  const crypto = await original();
  return { ...crypto, scrypt: vi.fn(crypto.scrypt) };
});

withDatabase();

async function personWith(password) {
  const { id, email } = await createActor("member");
  const passwordHash = await hashPassword(password);
  await transact((tx) => tx.user.update({ where: { id }, data: { passwordHash } }));
  return { id, email };
}

test("a password matches however its accents were typed, and an email in any case", async () => {
  const { id, email } = await personWith("caf\u00e9 au lait");
  expect(await checkCredentials({ email: email.toUpperCase(), password: "cafe\u0301 au lait" })).toBe(id);
});

test("a wrong password, no password and no account cost the same work and get the same answer", async () => {
  const emails = [(await personWith("the right one")).email, (await createActor("admin")).email, "nobody@example.com"];
  const outcomes = [];
  for (const email of emails) {
    scrypt.mockClear();
    const { code, message } = await checkCredentials({ email, password: "a wrong one" }).catch((error) => error);
    outcomes.push({ code, message, costs: scrypt.mock.calls.map((call) => call[3]) });
  }
  expect(outcomes[0]).toMatchObject({ code: "unauthenticated", costs: [expect.anything()] });
  expect(outcomes.slice(1)).toEqual([outcomes[0], outcomes[0]]);
});

test("missing fields are asked for", async () => {
  await expect(checkCredentials({ email: ["a@example.com"] })).rejects.toMatchObject({ code: "invalid_input" });
});
