import { expect, test } from "vitest";
import { withDatabase } from "@/lib/testing/database";
import { prove } from "@/lib/testing/proofs";
import { indexProofText, searchProofText } from "./proof-text";

withDatabase();

const index = () => indexProofText(new AbortController().signal);
const search = (text, filter = {}) => searchProofText({ text, filter, before: undefined, take: 10 });

test("the index takes up where it left off, and says how far it reaches", async () => {
  await prove({ input: "abcdef" });
  expect(await search("abcdef")).toEqual({ reach: 0, seqs: [] });
  await index();
  await prove({ input: "def abc" });
  await prove({ input: "abcdef", simulation: true });
  expect(await search("abcdef")).toEqual({ reach: 1, seqs: [1] });
  await index();
  await index();
  expect(await search("abcdef")).toEqual({ reach: 3, seqs: [3, 1] });
  expect(await search("abcdef", { simulation: true })).toEqual({ reach: 3, seqs: [3] });
  expect(await search("ab")).toEqual({ reach: 0, seqs: [] });
});
