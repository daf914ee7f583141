import { describe, expect, it } from "vitest";
import { formatElapsed, formatRelative } from "./format-time";

describe("times as people read them", () => {
  it.each([
    [999.9, "999ms"],
    [1250, "1.2s"],
    [59_999, "59.9s"],
    [60_000, "1m 0s"],
    [3_599_999, "59m 59s"],
    [5_400_000, "1h 30m"],
  ])("spells %d ms as %s", (ms, text) => {
    expect(formatElapsed(ms)).toBe(text);
  });

  it.each([
    [-59_000, "just now"],
    [2000, "just now"],
    [-119_000, "1m ago"],
    [-26 * 3_600_000, "1d ago"],
    [3 * 3_600_000, "in 3h"],
  ])("spells an offset of %d ms as %s", (ms, text) => {
    expect(formatRelative(ms)).toBe(text);
  });
});
