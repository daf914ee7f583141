import * as fc from "fast-check";
import { expect, test } from "vitest";
import { createRepository } from "@/lib/testing/repository";
import { chooseTarget } from "./choose-target";

test("a branch is found under any name that git allows", async () => {
  const repository = createRepository();
  const remote = { id: "app", repository: repository.path, credentials: null, github: null };
  const name = fc.string({
    unit: fc.constantFrom("a", "-", "é", "要", "#", "/HEAD", "\u00a0x", "\u2028x"),
    maxLength: 4,
  });
  let count = 0;
  await fc.assert(
    fc.property(name, async (ending) => {
      count += 1;
      const branch = `b${count}${ending}`;
      repository.git("checkout", "--quiet", "-b", branch);
      expect(await chooseTarget(remote, undefined)).toBe(branch);
    }),
    { numRuns: 12 },
  );
});
