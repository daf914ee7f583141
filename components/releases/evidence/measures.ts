import { formatPercent } from "@/components/ui/format-percent";
import { formatElapsed } from "@/components/ui/format-time";
import { formatUsd } from "@/lib/base/money";
import type { ArmView, Channel } from "@/lib/releases/schema";

export type Measure = {
  title: string;
  of(arm: ArmView): number | null;
  intervalOf?(arm: ArmView): [number, number];
  format(value: number): string;
  /** The top of its axis, if it has a natural one. */
  most?: number;
};

export const measures: Measure[] = [
  {
    title: "Success, with its 95% interval",
    of: (arm) => arm.success_rate,
    intervalOf: (arm) => arm.interval,
    format: formatPercent,
    most: 1,
  },
  { title: "Mean cost of a run", of: (arm) => arm.mean_cost_usd, format: formatUsd },
  { title: "Mean duration of a run", of: (arm) => arm.mean_duration_ms, format: formatElapsed },
];

/** The dashes tell the two apart where colour cannot. */
export const arms: { arm: Channel; label: string; colour: string; dashes?: string }[] = [
  { arm: "canary", label: "Canary", colour: "var(--color-accent)" },
  { arm: "stable", label: "Stable", colour: "var(--color-muted)", dashes: "4 3" },
];
