import { afterEach, beforeEach, describe, expect, it, vi } from "vitest";
import { stayConnected } from "./stay-connected";

beforeEach(() => void vi.useFakeTimers({ now: 0 }));
afterEach(() => void vi.useRealTimers());

/** Each opening takes the next of `streams`. One that is null or missing fails. */
function connect(streams) {
  const controller = new AbortController();
  const seen = { openedAt: [], items: [], drops: 0 };
  const done = stayConnected({
    signal: controller.signal,
    open: async () => {
      seen.openedAt.push(Date.now());
      return streams.shift() ?? Promise.reject(new TypeError("Failed to fetch"));
    },
    onItem: (item) => seen.items.push(item),
    onDrop: () => {
      seen.drops += 1;
    },
  });
  return { seen, done, abort: () => controller.abort() };
}

describe("staying connected", () => {
  it("waits longer after each failure, up to a ceiling", async () => {
    const { seen } = connect([]);
    await vi.advanceTimersByTimeAsync(36_000);
    expect(seen.openedAt).toEqual([0, 500, 1500, 3500, 7500, 15_500, 25_500, 35_500]);
  });

  it("reopens a stream that ended, and soon once it has worked", async () => {
    const { seen } = connect([null, null, ["a", "b"], ["c"]]);
    await vi.advanceTimersByTimeAsync(2000);
    expect(seen).toEqual({ openedAt: [0, 500, 1500, 2000], items: ["a", "b", "c"], drops: 4 });
  });

  it("stops without reporting a drop when it is aborted", async () => {
    const { seen, done, abort } = connect([]);
    abort();
    await done;
    expect(seen).toEqual({ openedAt: [0], items: [], drops: 0 });
  });
});
