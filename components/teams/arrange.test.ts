import * as fc from "fast-check";
import { expect, test } from "vitest";
import { arrange, CARD } from "./arrange";

const boxesOf = (dependencies: number[][]) =>
  dependencies.map((on, index) => ({ id: String(index), depends_on: [...new Set(on)].map(String), ...CARD }));

const overlaps = (a, b) => Math.abs(a.x - b.x) < CARD.width && Math.abs(a.y - b.y) < CARD.height;

test.each([
  ["a small graph", 1, 12],
  ["a large graph", 201, 240],
])("in %s no boxes overlap, and each comes after its dependencies", async (_name, minLength, maxLength) => {
  const picks = fc.array(fc.array(fc.nat(), { maxLength: 2 }), { minLength, maxLength });
  await fc.assert(
    fc.property(picks, (lists) => {
      const boxes = boxesOf(lists.map((list, index) => (index === 0 ? [] : list.map((pick) => pick % index))));
      const { places } = arrange(boxes);
      const all = [...places.values()];
      expect(all).toHaveLength(boxes.length);
      expect(all.some((one) => all.some((other) => one !== other && overlaps(one, other)))).toBe(false);
      expect(boxes.every(({ id, depends_on }) => depends_on.every((on) => places.get(on).x < places.get(id).x))).toBe(
        true,
      );
    }),
    { numRuns: 20 },
  );
});

test.each([3, 2000])("a chain of %i is placed whole, even when it closes into a cycle", (length) => {
  const chain = Array.from({ length }, (_, index) => (index === 0 ? [] : [index - 1]));
  expect(arrange(boxesOf(chain)).places.size).toBe(length);
  expect(arrange(boxesOf(chain.with(0, [length - 1]))).places.size).toBe(length);
});
