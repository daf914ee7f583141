import type { Need } from "../schema";

type Item = Pick<Need, "kind" | "id" | "apply_at">;

/** A countdown that starts again is news again. */
export function keyOf({ kind, id, apply_at }: Item): string {
  return [kind, id, apply_at ?? ""].join(" ");
}

export type Choice = {
  /** What it has been told of once the messages are sent. What has left the inbox is forgotten. */
  told: string[];
  /** Each is one message, at once. */
  countdowns: string[];
  others: string[];
  /** Whether news is left for the end of the quiet time. */
  holding: boolean;
};

/** What to tell one recipient, for whom `open` is waiting. */
export function choose(open: Item[], told: string[], isQuiet: boolean): Choice {
  const known = new Set(told);
  const news = open.filter((item) => !known.has(keyOf(item)));
  const countdowns = news.filter(({ kind }) => kind === "countdown").map(keyOf);
  const rest = news.filter(({ kind }) => kind !== "countdown").map(keyOf);
  const others = isQuiet ? [] : rest;
  const kept = open.map(keyOf).filter((key) => known.has(key));
  return { told: [...kept, ...countdowns, ...others], countdowns, others, holding: isQuiet && rest.length > 0 };
}
