"use client";

import type { ReactNode } from "react";
import { visibleLines } from "@/components/diffs/visible-text";
import { ButtonLink } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { Link } from "@/components/ui/link";
import type { ProposalDetail } from "@/lib/proposals/schema";
import { Landed } from "./landed";
import { PullRequestLink } from "./pull-request-link";
import { isDropped, stageOf, targetOf } from "./stage";
import { TimeLeft } from "./time-left";
import { WhatsNext } from "./whats-next";

/** Where the proposal stands, and why. A plain wait for review needs no words. */
export function Standing({ proposal }: { proposal: ProposalDetail }): ReactNode {
  const target = targetOf(proposal);
  const approval = `Approved by ${proposal.approved_by}.`;
  const conflict = proposal.conflict_id && (
    <ButtonLink href={`/conflicts/${proposal.conflict_id}`}>Open the conflict</ButtonLink>
  );
  switch (stageOf(proposal)) {
    case "needs_review":
      return (
        proposal.needs_person && (
          <Callout tone="attention" title="A person must decide">
            {visibleLines(proposal.needs_person)}
          </Callout>
        )
      );
    case "agent_review":
      return (
        <Callout
          tone="active"
          title="An agent is reviewing it"
          action={<ButtonLink href={`/runs/${proposal.review_run_id}`}>Watch the review</ButtonLink>}
        >
          Wait for its verdict, or decide now.
        </Callout>
      );
    case "countdown":
      return (
        <Callout
          tone="active"
          title={
            <>
              Merges into {target} in <TimeLeft until={proposal.apply_at ?? ""} />
            </>
          }
        >
          {approval} Hold stops the countdown, and leaves the decision to a person.
        </Callout>
      );
    case "landing":
      return (
        <Callout tone="active" title={`Merging into ${target}`}>
          {approval}
        </Callout>
      );
    case "held":
      return (
        <Callout
          tone="attention"
          title={
            proposal.pull_request ? "Approved, and sent to GitHub" : `Approved, but it cannot merge into ${target} yet`
          }
          action={proposal.pull_request && <PullRequestLink of={proposal} />}
        >
          {visibleLines(proposal.waiting_on ?? "")}
        </Callout>
      );
    case "frozen":
      return (
        <Callout tone="attention" title="Held up by a freeze">
          {approval} {proposal.waiting_on}
        </Callout>
      );
    case "applied":
      return <Landed proposal={proposal} />;
    case "reverted":
      return isDropped(proposal) ? (
        <Callout title="Dropped">It was taken off the candidate branch, and will not be promoted.</Callout>
      ) : (
        <Callout title="Reverted">It landed on {target}, and was then taken back.</Callout>
      );
    case "rejected":
      return (
        <Callout title="Rejected" action={conflict}>
          Nothing of it reached {target}.{" "}
          <Link href={`/goals/${proposal.goal_id}`} className="link">
            See the goal
          </Link>
        </Callout>
      );
    case "conflicted":
      return (
        <Callout tone="attention" title={`It no longer merges into ${target}`} action={conflict}>
          Newer work there changed the same files.
        </Callout>
      );
    case "checks_failed":
      return (
        <WhatsNext proposal={proposal} tone="danger" title="A required check failed, so this cannot be approved" />
      );
    case "superseded":
      return conflict ? (
        <Callout title={`It met a conflict on ${target}`} action={conflict}>
          Other work has taken its place.
        </Callout>
      ) : (
        <WhatsNext proposal={proposal} tone="neutral" title="This revision was sent back" />
      );
  }
}
