import { expect, test } from "vitest";
import { z } from "zod";
import { describeIssues, didYouMean } from "./issues";

test("names each field as people spell it, and counts those past the first five", () => {
  const schema = z.object({ settings: z.object({ files: z.array(z.string("Give a path")) }) });
  const describe = (files) => describeIssues(schema.safeParse({ settings: { files } }).error.issues);
  expect(describe(["a", 2])).toBe("settings.files[1]: Give a path.");
  expect(describe([1, 2, 3, 4, 5, 6, 7])).toMatch(/files\[4\]: Give a path\. And 2 more\.$/);
});

test("suggests a near name, and no far one", () => {
  expect(didYouMean("Max_Turn", ["name", "max_turns"])).toBe(' Did you mean "max_turns"?');
  expect(didYouMean("colour", ["name", "max_turns"])).toBe("");
  expect(didYouMean("name", [])).toBe("");
});
