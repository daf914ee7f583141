import { afterEach, expect, test, vi } from "vitest";
import { limits } from "@/lib/base/limits";
import { withDatabase } from "@/lib/testing/database";
import { throttled } from "./throttle";

withDatabase();
afterEach(() => vi.useRealTimers());

const wrong = () => Promise.reject(new Error("Wrong"));
const stranger = (email) => ({ email, known: false });
const right = async () => "in";
const guess = (times, email, check = wrong) =>
  Promise.allSettled(Array.from({ length: times }, () => throttled(stranger(email), check)));

test("parallel guesses get no more checks than serial ones, and then the right password waits too", async () => {
  const check = vi.fn(wrong);
  await guess(100, "a@example.com", check);
  expect(check).toHaveBeenCalledTimes(limits.signInAttempts);
  await expect(throttled(stranger("a@example.com"), right)).rejects.toThrow("Try again in 10 minutes");
  expect(await throttled(stranger("b@example.com"), right)).toBe("in");
});

test("signing in clears the count", async () => {
  await guess(limits.signInAttempts - 1, "c@example.com");
  await throttled(stranger("c@example.com"), right);
  await guess(limits.signInAttempts - 1, "c@example.com");
  expect(await throttled(stranger("c@example.com"), right)).toBe("in");
});

test("a flood of other addresses is mostly turned away, and resets nobody's count", async () => {
  await guess(limits.signInAttempts, "d@example.com");
  const check = vi.fn(wrong);
  await Promise.all(Array.from({ length: 1000 }, (_, index) => guess(1, `${index}@example.com`, check)));
  expect(check).toHaveBeenCalledTimes(32);
  await expect(throttled(stranger("d@example.com"), right)).rejects.toMatchObject({ code: "rate_limited" });
});

test("strangers' guesses hold up no browser that the address is known on, which has a count of its own", async () => {
  const known = { email: "f@example.com", known: true };
  await guess(limits.signInAttempts, known.email);
  const flood = Promise.all(Array.from({ length: 100 }, (_, index) => guess(1, `${index}@example.org`)));
  expect(await throttled(known, right)).toBe("in");
  await flood;
  await expect(throttled(stranger(known.email), right)).rejects.toMatchObject({ code: "rate_limited" });
  await Promise.allSettled(Array.from({ length: limits.signInAttempts }, () => throttled(known, wrong)));
  await expect(throttled(known, right)).rejects.toMatchObject({ code: "rate_limited" });
});

test("the wait ends", async () => {
  await guess(limits.signInAttempts, "e@example.com");
  vi.setSystemTime(Date.now() + limits.signInWindowMs);
  expect(await throttled(stranger("e@example.com"), right)).toBe("in");
});
