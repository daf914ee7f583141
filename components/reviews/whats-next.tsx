"use client";

import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { useActor } from "@/components/api/actor";
import { api } from "@/components/api/client";
import { useLiveOutput } from "@/components/api/live";
import { visibleLines } from "@/components/diffs/visible-text";
import { ButtonLink } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import type { Tone } from "@/components/ui/tone";
import type { ProposalDetail } from "@/lib/proposals/schema";

const LIVE_CHARS = 160;

function LiveLine({ goalId, runId }: { goalId: string; runId: string }): ReactNode {
  const text = useLiveOutput(goalId).get(runId)?.trimEnd().split("\n").at(-1)?.slice(-LIVE_CHARS);
  return (
    <p aria-hidden className="truncate font-mono text-muted text-xs leading-5 empty:hidden">
      {text}
    </p>
  );
}

type WhatsNextProps = { proposal: ProposalDetail; title: string; tone: Tone };

/** For a proposal that will not land: where its unit's work has gone since. */
export function WhatsNext({ proposal, title, tone }: WhatsNextProps): ReactNode {
  const me = useActor();
  const { revisions } = proposal;
  const newer = revisions.at(-1)?.id === proposal.id ? undefined : revisions.at(-1);
  const unit = useQuery(api.units.get.queryOptions({ input: { id: proposal.unit_id }, enabled: !newer })).data;
  if (newer) {
    const answersMe = proposal.reviews.some(
      ({ user_id, verdict }) => user_id === me.id && verdict === "request_changes",
    );
    const open = (
      <ButtonLink href={`/reviews/${newer.id}${answersMe ? "?changes=since" : ""}`} variant="primary">
        Open revision {revisions.length}
      </ButtonLink>
    );
    return (
      <Callout tone={tone} title={title} action={open}>
        A newer revision has taken its place.
      </Callout>
    );
  }
  const goal = <ButtonLink href={`/goals/${proposal.goal_id}`}>Open the goal</ButtonLink>;
  if (unit?.status === "running" && unit.waits_for !== "person") {
    return (
      <Callout tone={tone === "neutral" ? "active" : tone} title={title} action={goal}>
        The agent is at work on it. The next revision will show here.
        <LiveLine goalId={proposal.goal_id} runId={unit.run_ids.at(-1) ?? ""} />
      </Callout>
    );
  }
  return (
    <Callout tone={tone} title={title} action={goal}>
      <p className="line-clamp-3">
        {unit && visibleLines(unit.reason?.split("\n\n")[0] ?? "There is no newer revision yet.")}
      </p>
    </Callout>
  );
}
