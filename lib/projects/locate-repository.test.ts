import { expect, test } from "vitest";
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
