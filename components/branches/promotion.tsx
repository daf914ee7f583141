"use client";

import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { useOwnerRefusal } from "@/components/api/actor";
import { api, client } from "@/components/api/client";
import { visibleLines } from "@/components/diffs/visible-text";
import { ActButton } from "@/components/goals/act-button";
import { Checks } from "@/components/reviews/evidence";
import { PullRequestLink } from "@/components/reviews/pull-request-link";
import { stageOf } from "@/components/reviews/stage";
import { Button, ButtonLink } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { Confirm } from "@/components/ui/confirm";
import type { Tone } from "@/components/ui/tone";
import type { ProposalView } from "@/lib/proposals/schema";

type PromotionProps = { proposal: ProposalView; target: string };

type Telling = { tone: Tone; title: string; text: string; action: ReactNode };

/** A promotion that has stopped gives way to a drop, or to another promotion. */
export function hasStopped({ status }: ProposalView): boolean {
  return status === "checks_failed" || status === "conflicted";
}

function ConflictLink({ id }: { id: string }): ReactNode {
  const conflictId = useQuery(api.proposals.get.queryOptions({ input: { id, omit: "files" } })).data?.conflict_id;
  return conflictId && <ButtonLink href={`/conflicts/${conflictId}`}>Open the conflict</ButtonLink>;
}

function tell({ proposal, target }: PromotionProps): Telling {
  const { id, goal_id, approved_by, waiting_on } = proposal;
  const timeline = <ButtonLink href={`/goals/${goal_id}`}>Open its goal</ButtonLink>;
  switch (stageOf(proposal)) {
    case "landing":
      return {
        tone: "active",
        title: `Promoting to ${target}`,
        text: `Approved by ${approved_by}. It takes its turn in the merge queue, where any required checks run.`,
        action: timeline,
      };
    case "held":
      return {
        tone: "attention",
        title: `The promotion cannot reach ${target} yet`,
        text: visibleLines(waiting_on ?? ""),
        action: (
          <>
            <ActButton permission="proposals.decide" act={() => client.proposals.retry({ id })}>
              {proposal.pull_request ? "Check now" : "Retry"}
            </ActButton>
            <PullRequestLink of={proposal} />
            {timeline}
          </>
        ),
      };
    case "checks_failed":
      return {
        tone: "danger",
        title: "The promotion stopped, since a required check failed",
        text: `Nothing reached ${target}. Drop the proposal at fault, or land a fix, and promote again.`,
        action: null,
      };
    case "conflicted":
      return {
        tone: "attention",
        title: `The promotion stopped at a conflict with ${target}`,
        text: "Settle the conflict, or drop the proposal at fault and promote again.",
        action: <ConflictLink id={id} />,
      };
    case "superseded":
      return {
        tone: "active",
        title: "The promotion is being reconciled",
        text: `Its result is reviewed before it reaches ${target}.`,
        action: timeline,
      };
    default:
      return {
        tone: "attention",
        title: "The reconciled promotion waits for review",
        text: `It reaches ${target} once it is approved.`,
        action: <ButtonLink href={`/reviews/${id}`}>Review</ButtonLink>,
      };
  }
}

export function Promotion({ proposal, target }: PromotionProps): ReactNode {
  const { tone, title, text, action } = tell({ proposal, target });
  const goal = useQuery(api.goals.get.queryOptions({ input: { id: proposal.goal_id } }));
  const refusal = useOwnerRefusal(goal.data?.owner.id ?? "", "goals.write");
  const actions = (
    <>
      {action}
      <Confirm
        trigger={
          <Button permission="goals.cancel_own" refusal={refusal}>
            Cancel
          </Button>
        }
        title="Cancel this promotion?"
        description={`The candidate and ${target} both stay as they are.`}
        action="Cancel the promotion"
        danger
        onConfirm={() => client.goals.cancel({ id: proposal.goal_id })}
      />
    </>
  );
  return (
    <>
      <Callout tone={tone} title={title} action={actions}>
        {text}
      </Callout>
      {proposal.evidence.length > 0 && <Checks proposal={proposal} />}
    </>
  );
}

export function Promoted({ goalId, target }: { goalId: string; target: string }): ReactNode {
  const goal = useQuery(api.goals.get.queryOptions({ input: { id: goalId } })).data;
  if (goal?.status !== "succeeded") {
    return null;
  }
  return (
    <Callout
      tone="ok"
      title={`Promoted to ${target}`}
      action={<ButtonLink href={`/goals/${goalId}`}>Open its goal</ButtonLink>}
    >
      {goal.root.reason}
    </Callout>
  );
}
