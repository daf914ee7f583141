import * as fc from "fast-check";
import { expect, test } from "vitest";
import { maskSecrets } from "@/lib/platform/masking";
import { chooseGitHub, tokenCredentials } from "./github";
import { newProject } from "./schema";

const token = "a-token-for-tests";

test.each([
  ["https://github.com/example/app.git", "https://api.github.com"],
  ["git@github.com:example/app.git", "https://api.github.com"],
  ["ssh://git@git.example.com:2222/example/app", "https://git.example.com/api/v3"],
  ["https://git.example.com:8443/example/app/", "https://git.example.com:8443/api/v3"],
  ["https://example.ghe.com/example/app", "https://api.example.ghe.com"],
])("%s names its repository and its API", (url, api_url) => {
  expect(chooseGitHub(url, {}, { token })).toEqual({ repository: "example/app", api_url, token });
  expect(maskSecrets(token)).toBe("[masked]");
});

test("a path names neither, so no token goes to a host that nobody chose", () => {
  expect(() => chooseGitHub("/srv/app", {}, { token })).toThrow("github.repository");
  expect(() => chooseGitHub("/srv/app", {}, { token, repository: "example/app" })).toThrow("github.api_url");
});

test.each([
  ["https://github.com/example/app", "https://api.github.com", true],
  ["https://git.example.com/example/app", "https://git.example.com/api/v3", true],
  ["http://github.com/example/app", "https://api.github.com", false],
  ["https://git.example.com/example/app", "https://api.github.com", false],
  ["https://example.com/example/app", "https://api.example.com", false],
  ["git@github.com:example/app", "https://api.github.com", false],
])("git at %s gets the token of %s: %s", (repository, api_url, isSent) => {
  const github = { repository: "example/app", api_url, token };
  expect(tokenCredentials({ repository, github }) !== null).toBe(isSent);
});

test.each([
  { api_url: "http://git.example.com/api/v3" },
  { api_url: "https://me:secret@git.example.com" },
  { repository: "example/.." },
  { repository: "example/app/pulls" },
  { token: "two words here" },
])("%o is refused", (github) => {
  const { error } = newProject.safeParse({ id: "app", repository: "/srv/app", github });
  expect(error.issues[0].path).toEqual(["github", ...Object.keys(github)]);
});

test("every form of a clone URL names the same repository", async () => {
  await fc.assert(
    fc.property(
      fc.stringMatching(/^\w[\w-]{0,9}\/\w[\w.-]{0,9}\w$/),
      fc.constantFrom("", ".git", ".git/"),
      (repository, end) => {
        for (const start of ["https://github.com/", "git@github.com:", "ssh://git@github.com:22/"]) {
          expect(chooseGitHub(start + repository + end, {}, { token })).toEqual({
            repository,
            api_url: "https://api.github.com",
            token,
          });
        }
      },
    ),
  );
});
