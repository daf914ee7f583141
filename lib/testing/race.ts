import { expect } from "vitest";

/** Holds that exactly one of two attempts succeeds. Which one is the database's choice, so a test must accept either. */
export async function race(attempts: Promise<unknown>[]): Promise<{ winner: number; refusal: unknown }> {
  const results = await Promise.allSettled(attempts);
  expect(results.map(({ status }) => status).sort()).toEqual(["fulfilled", "rejected"]);
  return {
    winner: results.findIndex(({ status }) => status === "fulfilled"),
    refusal: results.find((result) => result.status === "rejected")?.reason,
  };
}
