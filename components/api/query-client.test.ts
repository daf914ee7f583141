import { ORPCError } from "@orpc/client";
import { MutationObserver, QueryObserver } from "@tanstack/react-query";
import { afterEach, beforeEach, describe, expect, it, vi } from "vitest";
import { createQueryClient, createRefresher, holdReads } from "./query-client";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

/** A page showing queries that each read the server's version as they start, and take `ms` to answer. */
function openPage() {
  const queries = createQueryClient();
  const refresh = createRefresher(queries);
  let version = 0;
  return {
    queries,
    show(name, ms, meta = {}) {
      const queryFn = vi.fn(() => new Promise((resolve) => setTimeout(resolve, ms, version)));
      const observer = new QueryObserver(queries, { queryKey: [name], queryFn, meta });
      observer.subscribe(() => {});
      return { fetches: () => queryFn.mock.calls.length, shown: () => observer.getCurrentResult().data };
    },
    async change(times) {
      for (let count = 0; count < times; count += 1) {
        version += 1;
        refresh();
        await vi.advanceTimersByTimeAsync(10);
      }
    },
  };
}

describe("live refreshing", () => {
  it("turns a flood of changes into a few fetches, and ends on the last change", async () => {
    const page = openPage();
    const query = page.show("goal", 5);
    await page.change(200);
    await vi.advanceTimersByTimeAsync(1000);
    expect(query.shown()).toBe(200);
    expect(query.fetches()).toBeLessThan(10);
  });

  it("lets a slow query finish during a flood, without holding up a quick one", async () => {
    const page = openPage();
    const slow = page.show("slow", 3000);
    const quick = page.show("quick", 5);
    await page.change(500);
    expect(slow.shown()).toBe(0);
    expect(quick.shown()).toBeGreaterThan(450);
    await vi.advanceTimersByTimeAsync(10_000);
    expect(slow.shown()).toBe(500);
  });

  it("rests a costly query for longer than it takes", async () => {
    const page = openPage();
    const costly = page.show("goal", 500);
    await page.change(1000);
    expect(costly.fetches()).toBeLessThan(7);
  });

  it("leaves an immutable query alone", async () => {
    const page = openPage();
    const diff = page.show("diff", 5, { immutable: true });
    await page.change(100);
    await new MutationObserver(page.queries, { mutationFn: async () => null }).mutate();
    expect(diff.fetches()).toBe(1);
  });

  it("refetches after a mutation, even one that was refused", async () => {
    const page = openPage();
    const query = page.show("goal", 5);
    await vi.advanceTimersByTimeAsync(10);
    const refused = { mutationFn: () => Promise.reject(new ORPCError("CONFLICT")), meta: { inline: true } };
    await expect(new MutationObserver(page.queries, refused).mutate()).rejects.toThrow("Conflict");
    expect(query.fetches()).toBe(2);
  });
});

describe("holding reads", () => {
  it("reads once, after the release, and says that only the first release found them held", async () => {
    const page = openPage();
    const release = holdReads(page.queries);
    const query = page.show("goal", 5);
    await vi.advanceTimersByTimeAsync(100);
    expect(query.fetches()).toBe(0);
    expect([release(), release()]).toEqual([true, false]);
    await vi.advanceTimersByTimeAsync(1000);
    expect([query.fetches(), query.shown()]).toEqual([1, 0]);
    await page.change(1);
    expect(query.shown()).toBe(1);
  });
});

describe("a query that fails", () => {
  it.each([
    ["a refusal", 1, new ORPCError("NOT_FOUND")],
    ["a server fault", 3, new ORPCError("INTERNAL_SERVER_ERROR")],
    ["a network fault", 3, new TypeError("Failed to fetch")],
  ])("on %s is tried %i times", async (_name, tries, error) => {
    const queryFn = vi.fn(() => Promise.reject(error));
    new QueryObserver(createQueryClient(), { queryKey: ["goal"], queryFn }).subscribe(() => {});
    await vi.advanceTimersByTimeAsync(60_000);
    expect(queryFn).toHaveBeenCalledTimes(tries);
  });
});
