import type { ReactNode } from "react";
import { formatPercent } from "@/components/ui/format-percent";
import { plural } from "@/lib/base/text";
import type { Reliability } from "@/lib/proofs/schema";

/** A score never shows without the sample that it rests on. */
export function ReliabilityFigure({ reliability }: { reliability: Reliability | undefined }): ReactNode {
  if (!reliability?.samples) {
    return <span className="text-muted">No real runs yet</span>;
  }
  const { samples, score, verified, failed, unverified, interval } = reliability;
  if (unverified === samples) {
    return (
      <span className="text-muted">
        {plural(samples, "run")}, none verified or failed. Reliability is measured by acceptance checks.
      </span>
    );
  }
  return (
    <span className="text-muted tabular-nums">
      <span className="font-medium text-fg">
        {verified} of {plural(samples, "run")} verified
      </span>
      , {failed} failed, {unverified} unverified · Reliability {formatPercent(score)} (
      {interval.map(formatPercent).join(" to ")} at 95% confidence)
    </span>
  );
}
