import * as fc from "fast-check";
import { expect, test } from "vitest";
import { joinCommand, readPairs, splitCommand } from "./server-text";

test("a command comes back from its line word for word", async () => {
  expect(splitCommand(`npx  "my server" --name='a b' $HOME`)).toEqual(["npx", "my server", "--name=a b", "$HOME"]);
  const word = fc.string({ unit: fc.constantFrom("a", " ", "'", '"', "\\", "\n", "$") });
  await fc.assert(fc.property(fc.array(word), (words) => void expect(splitCommand(joinCommand(words))).toEqual(words)));
});

test("a pair divides at its first separator, and a bad line is never repeated", () => {
  expect(readPairs(["TOKEN = a=b"], "=")).toEqual({ TOKEN: "a=b" });
  expect(() => readPairs(["Accept: json", "secret"], ":")).toThrow(
    /^Entry 2 needs a name, then ":", then its value\.$/,
  );
});

test("any value comes back from its pair", async () => {
  await fc.assert(
    fc.property(
      fc.stringMatching(/^[A-Z][\w-]*$/),
      fc.string(),
      fc.constantFrom("=", ":"),
      (name, value, separator) => {
        expect(readPairs([` ${name} ${separator}${value}`], separator)).toEqual({ [name]: value.trim() });
      },
    ),
  );
});
