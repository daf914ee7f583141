import * as fc from "fast-check";
import { expect, test } from "vitest";
import { secretIn } from "./authorise";

test("a token is found as a bearer, as a password and as a lone user name", async () => {
  const user = fc.string({ unit: "grapheme" }).filter((name) => !name.includes(":"));
  const basic = (pair) => `basic ${Buffer.from(pair).toString("base64")}`;
  await fc.assert(
    fc.property(user, fc.stringMatching(/^[!-9;-~]+$/), (name, token) => {
      for (const authorization of [`Bearer  ${token}`, basic(`${name}:${token}`), basic(`${token}:`)]) {
        expect(secretIn(new Headers({ authorization }))).toBe(token);
      }
    }),
  );
});
