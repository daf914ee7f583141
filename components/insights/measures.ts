import { formatPercent } from "@/components/ui/format-percent";
import { formatElapsed } from "@/components/ui/format-time";
import { formatUsd } from "@/lib/base/money";
import { plural } from "@/lib/base/text";
import type { FailureCause, Figures, Ratio } from "@/lib/insights/schema";

/** A `value` of null has no bar, and `text` then says why. `basis` is what it was worked out from. */
export type Reading = { value: number | null; text: string; basis: string };

export type Measure = {
  title: string;
  definition: string;
  read: (figures: Figures) => Reading;
  /** Whether a group did anything that this measures. */
  appliesTo: (figures: Figures) => boolean;
  /** Says why no group does. */
  empty: string;
  most?: number;
};

const NONE = "None";

export function readRatio({ count, of, rate }: Ratio): Reading {
  return { value: rate, text: rate === null ? NONE : formatPercent(rate), basis: `${count} of ${of}` };
}

function readCost({ cost_per_landed_usd: value, landed, spent_usd, unknown_cost_runs }: Figures): Reading {
  const spent = spent_usd === null ? `${plural(unknown_cost_runs, "run")} of unknown cost` : formatUsd(spent_usd);
  const missing = landed === 0 ? NONE : "Unknown";
  return { value, text: value === null ? missing : formatUsd(value), basis: `${spent}, ${landed} landed` };
}

function readWait({ waits: { count, median_ms, total_ms } }: Figures): Reading {
  const basis = plural(count, "wait");
  if (median_ms === null) {
    return { value: null, text: NONE, basis };
  }
  return { value: median_ms, text: formatElapsed(median_ms), basis: `${basis}, ${formatElapsed(total_ms)} in all` };
}

export const measures: Measure[] = [
  {
    title: "Acceptance",
    definition: "Proposals approved, of those that were approved, sent back, rejected or failed a required check.",
    read: ({ acceptance }) => readRatio(acceptance),
    appliesTo: ({ acceptance }) => acceptance.of > 0,
    empty: "No proposal was judged.",
    most: 1,
  },
  {
    title: "First-pass rate",
    definition: "Acceptance, counting only the first proposal of each task.",
    read: ({ first_pass }) => readRatio(first_pass),
    appliesTo: ({ first_pass }) => first_pass.of > 0,
    empty: "No task's first proposal was judged.",
    most: 1,
  },
  {
    title: "Cost per landed change",
    definition: "The cost of every run, failed ones too, divided by the changes that reached candidate or target.",
    read: readCost,
    appliesTo: ({ landed }) => landed > 0,
    empty: "Nothing landed.",
  },
  {
    title: "Time waiting for people",
    definition: "The median time from a proposal to a person's first verdict, or from a question to its answer.",
    read: readWait,
    appliesTo: ({ waits }) => waits.count > 0,
    empty: "Nobody has decided or answered anything.",
  },
  {
    title: "Reverts",
    definition: "Landed changes that have since been reverted, or dropped from the candidate.",
    read: ({ reverts }) => readRatio(reverts),
    appliesTo: ({ landed }) => landed > 0,
    empty: "Nothing landed.",
    most: 1,
  },
];

export const causeLabels: Record<FailureCause, string> = {
  checks: "Acceptance check",
  required_checks: "Build or tests",
  turn_limit: "Turn limit",
  time_limit: "Time limit",
  budget: "Budget",
  unpriced: "No price",
  provider_busy: "Provider busy",
  misconfigured: "Key, credit or model name",
  context: "Context full",
  model: "Model",
  harness: "Outside agent",
  workspace: "Workspace",
  internal: "Reins itself",
};
