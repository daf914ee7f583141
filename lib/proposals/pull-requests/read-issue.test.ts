import * as fc from "fast-check";
import { expect, test } from "vitest";
import { numberIn } from "./read-issue";

const place = fc.record({
  hosts: fc.constantFrom(
    ["https://github.com", "https://api.github.com"],
    ["https://team.ghe.com", "https://api.team.ghe.com"],
    ["https://git.example.com:8443", "https://git.example.com:8443/api/v3"],
  ),
  repository: fc.stringMatching(/^[a-zA-Z0-9][\w-]{0,8}\/\w[\w.-]{0,8}$/),
  number: fc.integer({ min: 1 }),
});

test("an issue's number is read from its address, however that was copied", async () => {
  const ending = fc.constantFrom("", "/", "#issuecomment-7", "?q=is/issues/8", " ", "\n");
  await fc.assert(
    fc.property(place, ending, fc.boolean(), ({ hosts: [site, api_url], repository, number }, after, isLoud) => {
      const home = `${site}/${repository}`;
      const address = `${isLoud ? home.toUpperCase() : home}/issues/${number}${after}`;
      expect(numberIn({ repository, api_url }, address)).toBe(String(number));
    }),
  );
});

test("an address that differs in its host, its repository or its kind is refused", async () => {
  const slip = fc.constantFrom(
    (url) => url.replace(".com", ".com.example.org"),
    (url) => url.replace("https://", "https://not"),
    (url) => url.replace("https:", "http:"),
    (url) => url.replace("/issues/", "-fork/issues/"),
    (url) => url.replace("/issues/", "/pull/"),
    (url) => url.replace("/issues/", "/issues/-"),
    (url) => `${url}x`,
    (url) => `${url}/comments`,
  );
  await fc.assert(
    fc.property(place, slip, ({ hosts: [site, api_url], repository, number }, change) => {
      const address = change(`${site}/${repository}/issues/${number}`);
      expect(() => numberIn({ repository, api_url }, address)).toThrow("Give the URL of an issue");
    }),
  );
});
