import { expect, test } from "vitest";
import { withoutMarks } from "./plain-text";

test.each([
  ["## Summary\n`ordinal` is **fixed**", "Summary\nordinal is fixed"],
  ["See [the table](src/table.js), not list[0](1)", "See the table, not list[0](1)"],
  ["I did *not* run it. _It is a script._", "I did not run it. It is a script."],
])("%j loses its marks", (markdown, plain) => {
  expect(withoutMarks(markdown)).toBe(plain);
});

test.each(["_private_name", "__init__.py", "a * b * c", "src/**/*.ts and *.md", "*args and *rest"])(
  "%j is not emphasis, and stays",
  (text) => {
    expect(withoutMarks(text)).toBe(text);
  },
);
