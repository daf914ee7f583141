"use client";

import { ArrowUpToLine } from "lucide-react";
import { type ReactNode, useState } from "react";
import { client } from "@/components/api/client";
import { Button } from "@/components/ui/button";
import { Confirm } from "@/components/ui/confirm";
import { shortCommit } from "@/lib/base/hashes";
import { plural } from "@/lib/base/text";
import type { CandidateView } from "@/lib/proposals/schema";

type PromoteProps = {
  projectId: string;
  candidate: CandidateView & { commit: string };
  onStart: (goalId: string) => void;
};

/** The commit is fixed as the dialog opens, so work that arrives meanwhile is never promoted unseen. */
export function Promote({ projectId, candidate, onStart }: PromoteProps): ReactNode {
  const [{ commit, proposals, target_branch }, setSeen] = useState(candidate);
  const subject = `${shortCommit(commit)} to ${target_branch}`;

  async function promote(): Promise<void> {
    const { goal_id } = await client.branches.promote({ id: projectId, commit });
    onStart(goal_id);
  }

  return (
    <Confirm
      trigger={
        <Button
          variant="primary"
          permission="branches.promote"
          refusal={candidate.promotion_refusal}
          onClick={() => setSeen(candidate)}
        >
          <ArrowUpToLine />
          Promote
        </Button>
      }
      title={`Promote ${plural(proposals.length, "proposal")}?`}
      description={`Reins merges the candidate onto ${target_branch} of ${projectId} as it is now, and moves ${target_branch} only if every required check passes on the result.`}
      action={`Promote ${subject}`}
      onConfirm={promote}
    >
      <ol className="list-inside list-decimal space-y-1 rounded-lg border bg-subtle px-3 py-2.5 marker:text-muted">
        {proposals.map(({ id, title }) => (
          <li key={id}>{title}</li>
        ))}
      </ol>
    </Confirm>
  );
}
