import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { slug } from "@/lib/base/ids";
import { idFromRepository } from "./id-from-repository";

describe("the id suggested for a repository", () => {
  it.each([
    ["/srv/git/website/", "website"],
    ["/srv/My Site/.git", "my-site"],
    ["git@example.com:tools.git", "tools"],
    ["https://user:secret@example.com/team/next.js.git", "next-js"],
    ["https://user:secret@example.com", ""],
  ])("for %s is %j", (repository, id) => {
    expect(idFromRepository(repository)).toBe(id);
  });

  it("is always empty or a valid id", async () => {
    await fc.assert(
      fc.property(fc.string({ maxLength: 200, size: "max" }), (repository) => {
        expect(() => slug.parse(idFromRepository(repository) || "empty")).not.toThrow();
      }),
    );
  });
});
