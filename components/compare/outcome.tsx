import type { ReactNode } from "react";
import { StageBadge } from "@/components/reviews/stage-badge";
import { ButtonLink } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { RelativeTime } from "@/components/ui/figures";
import type { Comparison } from "@/lib/goals/exploration/comparison-schema";

/** Whether the choice is still to be made, or who made it and why. */
export function Outcome({ comparison: { contenders, open, obstacle, pick } }: { comparison: Comparison }): ReactNode {
  const winner = contenders.find(({ unit }) => unit.id === pick?.unit_id);
  if (obstacle) {
    return <Callout>{obstacle} When you have compared them, cancel them or pick the work that stands.</Callout>;
  }
  if (open) {
    return contenders.some(({ can_win, unit }) => can_win && unit.rival_of !== null) ? (
      <Callout tone="attention">No fork lands until someone picks it. A pick rejects or stops the others.</Callout>
    ) : (
      <Callout tone="active">No fork is ready yet. Each can be picked as soon as it has finished.</Callout>
    );
  }
  if (!pick || !winner) {
    return <Callout>No fork is open, and none was picked.</Callout>;
  }
  const { proposal } = winner;
  const title = (
    <span className="flex flex-wrap items-center gap-x-2">
      {pick.by} picked {winner.name}
      <span className="font-normal text-muted">
        <RelativeTime at={pick.at} />
      </span>
      {proposal && <StageBadge proposal={proposal} />}
    </span>
  );
  return (
    <Callout
      tone="ok"
      title={title}
      action={proposal && <ButtonLink href={`/reviews/${proposal.id}`}>View the change</ButtonLink>}
    >
      {pick.notes}
    </Callout>
  );
}
