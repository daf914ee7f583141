import * as fc from "fast-check";
import { expect, test } from "vitest";
import { credentialEnvironment } from "./credentials";
import { locateRepository } from "./locate-repository";

test.for([
  ["git@example.com:team/app.git", "git@example.com:team/app.git", null],
  ["ssh://git@example.com:2222/app.git", "ssh://git@example.com:2222/app.git", null],
  ["git://example.com/app", "git://example.com/app", null],
  ["https://example.com/app.git", "https://example.com/app.git", null],
  ["https://me:p%40ss:word@example.com/app.git", "https://example.com/app.git", "me:p%40ss%3Aword"],
  ["https://token@example.com/app.git", "https://example.com/app.git", "token:"],
])("%s is an address", async ([typed, repository, credentials]) => {
  expect(await locateRepository(typed)).toEqual({ repository, credentials });
});

test.for([
  "--upload-pack=hunter22",
  "-host:hunter22",
  "host:-hunter22",
  "ext::hunter22",
  "ssh://-oProxyCommand=hunter22/app",
  "ssh://me@-oProxyCommand=hunter22/app",
  "ssh://me:hunter22@example.com/app",
  "me:hunter22@example.com/app",
  "ftp://me:hunter22@example.com/app",
  "https://me:hunter22%0Ahost=x@example.com/app",
  "https://example.com/app?token=hunter22",
  "file://host/hunter22",
  "relative/hunter22",
])("%s is refused without being repeated", async (typed) => {
  await expect(locateRepository(typed)).rejects.toMatchObject({
    code: "invalid_input",
    message: expect.stringMatching(/^repository: (?!.*hunter22)/),
  });
});

test("any text is refused by name, or gives an address that git takes for no option and no helper", async () => {
  const start = fc.constantFrom("", "https://", "ssh://", "git://", "git@", "ext::", "-");
  const rest = fc.string({ unit: fc.constantFrom(..."aa::/@-.%[ \n", "%0a", "%2d", "host"), maxLength: 8 });
  await fc.assert(
    fc.property(start, rest, async (first, second) => {
      fc.pre(!(first + second).startsWith("/"));
      const outcome = await locateRepository(first + second).catch((error) => error);
      if (outcome instanceof Error) {
        expect(outcome).toMatchObject({ code: "invalid_input", message: expect.stringMatching(/^repository: /) });
      } else {
        expect(outcome.repository).not.toMatch(/^((ssh|git):\/\/)?-|^\w+::/);
      }
    }),
    { numRuns: 500 },
  );
});

test("any user name and password reach git as they were before they were put in a URL", async () => {
  const part = fc.string({ unit: fc.constantFrom(..."a:@/%#? +é"), minLength: 1, maxLength: 4 });
  await fc.assert(
    fc.property(part, part, async (user, password) => {
      const typed = `https://${encodeURIComponent(user)}:${encodeURIComponent(password)}@example.com/app.git`;
      const { repository, credentials } = await locateRepository(typed);
      expect(repository).toBe("https://example.com/app.git");
      expect(credentialEnvironment(repository, credentials)).toMatchObject({
        REINS_GIT_USER: user,
        REINS_GIT_PASSWORD: password,
      });
    }),
    { numRuns: 20 },
  );
});
