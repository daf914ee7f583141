import type { ReactNode } from "react";
import type { Outputs } from "@/components/api/client";
import { Badge } from "@/components/ui/badge";
import { statuses } from "@/components/ui/statuses";
import type { ReleaseSummary } from "@/lib/releases/schema";

export type Standing = Outputs["agents"]["get"];

export function describeServing({ frozen, stable, canary }: Pick<Standing, "frozen" | "stable" | "canary">): string {
  if (frozen) {
    return "It is frozen, so nothing serves.";
  }
  if (!stable) {
    return "Its saved definition serves, since it has no stable release.";
  }
  return canary
    ? `${stable.name} serves ${stable.traffic_percent}% of new work, and the canary ${canary.name} serves ${canary.traffic_percent}%.`
    : `${stable.name} serves all new work.`;
}

export function ServingBadge({ release }: { release: ReleaseSummary }): ReactNode {
  const { icon: Icon, tone, label, explanation } = statuses.release[release.stage];
  return (
    <Badge tone={tone} title={explanation}>
      <Icon />
      {label} {release.name} · {release.traffic_percent}%
    </Badge>
  );
}
