import { formatPercent } from "@/components/ui/format-percent";
import { formatUsd } from "@/lib/base/money";
import type { Cap, Insights } from "@/lib/insights/schema";
import { readRatio } from "./measures";

export type Day = Insights["days"][number];

export type Trend = {
  title: string;
  definition: string;
  shape: "bars" | "lines";
  series: { label: string; colour: string; dashes?: string; of: (day: Day) => number | null }[];
  format: (value: number) => string;
  most?: number;
  /** Its table has a row for each day on which there is something to show. */
  columns: string[];
  cells: (day: Day) => string[];
  appliesTo: (day: Day) => boolean;
  empty: string;
};

const dayFormat = new Intl.DateTimeFormat("en", { month: "short", day: "numeric", timeZone: "UTC" });

export function formatDay(day: string): string {
  return dayFormat.format(new Date(day));
}

export function formatSpend({ spent_usd, counted_usd }: Pick<Cap, "spent_usd" | "counted_usd">): string {
  if (spent_usd !== null) {
    return formatUsd(spent_usd);
  }
  return counted_usd > 0 ? `Unknown (${formatUsd(counted_usd)} counted)` : "Unknown";
}

export const acceptanceTrend: Trend = {
  title: "Acceptance by day",
  definition: "Each proposal counts on the day, in UTC, on which it was made.",
  shape: "lines",
  series: [
    { label: "Acceptance", colour: "var(--color-accent)", of: (day) => day.acceptance.rate },
    { label: "First-pass rate", colour: "var(--color-muted)", dashes: "4 3", of: (day) => day.first_pass.rate },
  ],
  format: formatPercent,
  most: 1,
  columns: ["Acceptance", "First-pass rate"],
  cells: (day) => [day.acceptance, day.first_pass].map(readRatio).map(({ text, basis }) => `${text} (${basis})`),
  appliesTo: (day) => day.acceptance.of > 0,
  empty: "No proposal was judged.",
};

export const spendTrend: Trend = {
  title: "Spend by day",
  definition: "All that the instance spent, with simulations and replays, since caps count those too.",
  shape: "bars",
  series: [
    { label: "Spent", colour: "var(--color-accent)", of: (day) => day.spent_usd },
    {
      label: "Counted, with some costs unknown",
      colour: "var(--color-muted)",
      of: (day) => (day.spent_usd === null && day.counted_usd > 0 ? day.counted_usd : null),
    },
  ],
  format: formatUsd,
  columns: ["Spent"],
  cells: (day) => [formatSpend(day)],
  appliesTo: (day) => day.spent_usd !== 0,
  empty: "Nothing was spent.",
};
