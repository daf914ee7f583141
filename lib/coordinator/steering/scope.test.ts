import * as fc from "fast-check";
import { expect, test } from "vitest";
import { matcherFor } from "./scope";

test("feedback names a file however a sentence or a stack trace wraps it, and not its neighbour", async () => {
  const path = fc.stringMatching(/^([a-zé_-]{1,5}\/){0,3}[a-zé_-]{1,5}\.[a-z]{2}$/);
  const wrapping = fc.constantFrom(
    "See @.",
    "`@`?",
    "at f (/work/app/@:12:3)",
    '"@",',
    "**@**",
    "[@](x)",
    "a\r\n@\r\n",
  );
  await fc.assert(
    fc.property(path, wrapping, (file, around) => {
      const isNamed = matcherFor({ feedback: around.replace("@", file) });
      expect([isNamed(file), isNamed(`${file}x`)]).toEqual([true, false]);
    }),
  );
});
