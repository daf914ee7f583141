import * as fc from "fast-check";
import { expect, test } from "vitest";
import { config } from "@/lib/platform/config";
import { isCrossSite, sameSitePath } from "./same-site";

test("a path on this site is kept whole", () => {
  expect(sameSitePath("/goals/1?tab=log#end")).toBe("/goals/1?tab=log#end");
});

test.each(["", "https://a.test", "//a.test", "/\\a.test", "/\t/a.test", "/.//a.test", "javascript:1", "//["])(
  "%j leads home",
  (target) => {
    expect(sameSitePath(target)).toBe("/");
  },
);

test("no text leads to another site", async () => {
  const unit = fc.constantFrom("/", "\\", ".", "..", "\t", "\n", "@", ":", "%2f", "%2e", "a.test", "site.invalid");
  await fc.assert(
    fc.property(fc.string({ unit }), (text) => {
      expect(new URL(sameSitePath(`/${text}`), "https://reins.test/sign-in").origin).toBe("https://reins.test");
    }),
    { numRuns: 2000 },
  );
});

test.each([
  [{}, false],
  [{ "sec-fetch-site": "same-origin", origin: "https://behind-a-proxy.test" }, false],
  [{ "sec-fetch-site": "none" }, false],
  [{ "sec-fetch-site": "same-site" }, true],
  [{ "sec-fetch-site": "cross-site" }, true],
  [{ origin: "http://reins.test:3000" }, false],
  [{ origin: "https://public.test" }, false],
  [{ origin: "http://reins.test:4000" }, true],
  [{ origin: "null" }, true],
])("%j is cross-site: %s", (headers, crossSite) => {
  config().publicUrl = "https://public.test";
  expect(isCrossSite(new Headers({ host: "reins.test:3000", ...headers }))).toBe(crossSite);
});
