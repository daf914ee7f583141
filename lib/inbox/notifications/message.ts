import { spellDuration } from "@/lib/base/durations";
import { oneLine } from "@/lib/base/text";
import { maskSecrets } from "@/lib/platform/masking";
import { kindLabels, type Need } from "../schema";

/** `url` is a path. */
export type Line = { title: string; body: string; url: string };

/** `heading` is in Reins's own words. `lines` are the most urgent of `count` items. */
export type Message = { heading: string; lines: Line[]; count: number; urgent: boolean };

const LINES = 5;

/** At four bytes each, these keep a push message well under the 4 KB that every service takes. */
const TITLE_CHARS = 120;
const BODY_CHARS = 240;

export const TEST_MESSAGE: Message = {
  heading: "A test from Reins",
  lines: [{ title: "Notifications work", body: "Reins will tell you here when something needs you.", url: "/" }],
  count: 1,
  urgent: true,
};

function shorten(text: string, maxChars: number): string {
  const characters = [...oneLine(maskSecrets(text)).toWellFormed()];
  return characters.length > maxChars ? `${characters.slice(0, maxChars - 1).join("")}…` : characters.join("");
}

function lineOf({ kind, title, reason, url, apply_at }: Need, now: number): Line {
  const left = apply_at && spellDuration(Math.max(1, Math.round((Date.parse(apply_at) - now) / 1000)) * 1000);
  return {
    title: shorten(`${left ? `Lands in ${left}` : kindLabels[kind]}: ${title}`, TITLE_CHARS),
    body: shorten(reason, BODY_CHARS),
    url,
  };
}

export function messageAbout(needs: Need[], now: number): Message {
  const count = needs.length;
  const urgent = needs.some(({ kind }) => kind === "countdown");
  const [one, several] = urgent
    ? ["A countdown has begun", "countdowns have begun"]
    : ["A decision is waiting", "decisions are waiting"];
  const lines = needs.slice(0, LINES).map((need) => lineOf(need, now));
  return { heading: count === 1 ? one : `${count} ${several}`, lines, count, urgent };
}
