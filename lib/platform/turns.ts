import { singleton } from "@/lib/base/singleton";

const tails = singleton("turns", () => new Map<string, Promise<unknown>>());

/** Runs `work` once all earlier work under the same key has ended, however it ended. */
export function inTurn<Result>(key: string, work: () => Promise<Result>): Promise<Result> {
  const result = (tails.get(key) ?? Promise.resolve()).then(work);
  const forget = (): void => {
    if (tails.get(key) === tail) {
      tails.delete(key);
    }
  };
  const tail = result.then(forget, forget);
  tails.set(key, tail);
  return result;
}
