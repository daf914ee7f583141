import { Readable } from "node:stream";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { readLines } from "./read-lines";
import { readRecords } from "./verify-records";

test("a file's records read back, on one line or laid out, wherever its chunks are cut", async () => {
  const record = fc.record({ value: fc.jsonValue({ maxDepth: 2, stringUnit: fc.constantFrom(..."{}\n\u2028é😀") }) });
  const layout = fc.tuple(
    fc.constantFrom("", "  ", "\t"),
    fc.constantFrom("\n", "\r\n"),
    fc.integer({ min: 7, max: 99 }),
  );
  await fc.assert(
    fc.property(fc.array(record, { maxLength: 3 }), layout, async (records, [indent, ending, size]) => {
      const texts = records.map((one) => JSON.stringify(one, null, indent));
      const bytes = Buffer.from(texts.join("\n").replaceAll("\n", ending));
      const chunks = Array.from({ length: bytes.length / size + 1 }, (_, n) =>
        bytes.subarray(n * size, (n + 1) * size),
      );
      const read = await Readable.from(readRecords(readLines(Readable.from(chunks, { objectMode: false })))).toArray();
      expect(read.map(({ value }) => value)).toEqual(texts.map((text) => JSON.parse(text)));
    }),
  );
});
