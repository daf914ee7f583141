"use client";

import { skipToken, useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { api } from "@/components/api/client";
import { isDropped, targetOf } from "@/components/reviews/stage";
import { ButtonLink } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { CopyButton, CopyId } from "@/components/ui/copy";
import { SHORT_COMMIT } from "@/lib/base/hashes";
import { plural } from "@/lib/base/text";
import type { GoalView } from "@/lib/goals/schema";
import type { ProposalDetail } from "@/lib/proposals/schema";
import { Prose } from "./prose";
import { hasNoAgent } from "./standing";

function Landing({ proposal }: { proposal: ProposalDetail }): ReactNode {
  const { id, status, branch, project_id, landed_commit, landing_note, file_count, approved_by } = proposal;
  const change = <ButtonLink href={`/reviews/${id}`}>View the change</ButtonLink>;
  if (status === "reverted") {
    const fate = isDropped(proposal) ? "dropped" : "reverted";
    return <Callout title={`Merged into ${targetOf(proposal)}, and later ${fate}`} action={change} />;
  }
  const actions = (
    <>
      {branch === "candidate" && <ButtonLink href={`/branches?project=${project_id}`}>Open Branches</ButtonLink>}
      {change}
    </>
  );
  return (
    <Callout tone="ok" title={`Merged into ${targetOf(proposal)}`} action={actions}>
      {landed_commit && (
        <span className="mr-2">
          <CopyId value={landed_commit} length={SHORT_COMMIT} />
        </span>
      )}
      {plural(file_count, "file")}, approved by {approved_by}. {landing_note}
      {branch === "candidate" && ` It reaches ${proposal.target_branch} when the candidate is promoted.`}
    </Callout>
  );
}

function Success({ goal: { root, project_id } }: { goal: GoalView }): ReactNode {
  const input = root.proposal_id ? { id: root.proposal_id } : skipToken;
  const { data: proposal, isLoading } = useQuery(api.proposals.get.queryOptions({ input }));
  if (proposal?.status === "applied" || proposal?.status === "reverted") {
    return <Landing proposal={proposal} />;
  }
  // What is cached of the proposal can be a moment behind the goal.
  if (isLoading || proposal?.status === "approved" || proposal?.status === "pending") {
    return <Callout tone="ok" title="Finished" />;
  }
  return (
    <Callout
      tone="ok"
      title="Finished"
      action={root.output && <CopyButton value={root.output}>Copy the result</CopyButton>}
    >
      {project_id ? "No files changed, so nothing was merged." : "It has no project, so its result is text."}
    </Callout>
  );
}

/** What came of a goal that is not under way. */
export function Outcome({ goal }: { goal: GoalView }): ReactNode {
  const { status, root, project_id } = goal;
  if (status === "draft") {
    return <Callout title="This is a draft">Nothing runs, and nothing is spent, until someone starts it.</Callout>;
  }
  if (status !== "succeeded") {
    return (
      <Callout tone={status === "failed" ? "danger" : "neutral"} title="It ended before it was finished">
        {root.reason} {project_id && "Nothing was merged."}
      </Callout>
    );
  }
  return (
    <>
      <Success goal={goal} />
      {root.output && !hasNoAgent(goal) && (
        <Prose label="Result" text={root.output} className="max-h-96 rounded-lg border p-4" />
      )}
    </>
  );
}
