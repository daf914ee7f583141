"use client";

import { skipToken, useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { api } from "@/components/api/client";
import { SHORT_HASH } from "@/components/diffs/describe-file";
import { ButtonLink } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { CopyButton, CopyId } from "@/components/ui/copy";
import { plural } from "@/lib/base/text";
import type { GoalView } from "@/lib/goals/schema";
import { Prose } from "./prose";

function Success({ goal: { root, project_id } }: { goal: GoalView }): ReactNode {
  const input = root.proposal_id ? { id: root.proposal_id } : skipToken;
  const { data: proposal, isLoading } = useQuery(api.proposals.get.queryOptions({ input }));
  if (proposal?.landed_commit) {
    const change = <ButtonLink href={`/reviews/${proposal.id}`}>View the change</ButtonLink>;
    return (
      <Callout tone="ok" title={`Merged into ${proposal.target_branch}`} action={change}>
        <CopyId value={proposal.landed_commit} length={SHORT_HASH} />{" "}
        <span className="ml-1">
          {plural(proposal.file_count, "file")}, approved by {proposal.approved_by}. {root.reason}
        </span>
      </Callout>
    );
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
      {root.output && <Prose label="Result" text={root.output} className="max-h-96 rounded-lg border p-4" />}
    </>
  );
}
