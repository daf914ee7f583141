import * as fc from "fast-check";
import { expect, test } from "vitest";
import { rememberSecret } from "@/lib/platform/masking";
import { closingNothing, describeProposal } from "./describe";

const describe = (title, summary) =>
  describeProposal({ id: "proposal_1", title, summary, runIds: '["run_1"]', scripted: false }, null);

test.each([
  ["Fixes #12", "Fixes issue #12"],
  ["CLOSED:\nexample/app#3", "CLOSED issue example/app#3"],
  ["resolve GH-4", "resolve issue GH-4"],
  ["fix https://git.example.com/example/app/issues/5", "fix issue https://git.example.com/example/app/issues/5"],
  ["Fix the prefix #1, and close the file", "Fix the prefix #1, and close the file"],
])("%j closes no issue", (text, safe) => {
  expect(closingNothing(text)).toBe(safe);
});

test("a title is one line that mentions nobody, and no text holds a known secret", () => {
  rememberSecret("a-known-secret");
  const { title, body } = describe("Ask @example/team\nfixes #1 a-known-secret", "It is a-known-secret.");
  expect(title).toBe("Ask @\u200bexample/team fixes issue #1 [masked]");
  expect(body).toContain("It is [masked].");
});

test("no summary gets out of its code block, or loses a word", async () => {
  const piece = fc.constantFrom(
    "```",
    "`",
    "~~~",
    "\n",
    "\r",
    " ",
    "@someone",
    "<img src=x>",
    "![](x)",
    "word ".repeat(30),
  );
  await fc.assert(
    fc.property(fc.array(piece), (pieces) => {
      const summary = `start${pieces.join("")}end`;
      const { body } = describe("Title", summary);
      const [, fence] = /^(`{3,})text\n/.exec(body);
      const [, inside, after, ...rest] = body.split(fence);
      expect(inside.split(/\s+/).join(" ")).toBe(`text ${summary.split(/\s+/).join(" ")} `);
      expect(after).toMatch(/^\n\n- \[The review in Reins\]/);
      expect(rest).toEqual([]);
    }),
  );
});

test("the longest text stays within GitHub's limits", () => {
  const { title, body } = describe("@a".repeat(100), "`".repeat(200_000));
  expect(title.length).toBeLessThanOrEqual(256);
  expect(body.length).toBeLessThanOrEqual(65_536);
});
