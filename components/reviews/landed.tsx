"use client";

import { useMutation } from "@tanstack/react-query";
import { Undo2 } from "lucide-react";
import { useRouter } from "next/navigation";
import type { ReactNode } from "react";
import { api } from "@/components/api/client";
import { visibleName } from "@/components/diffs/visible-text";
import { Button, ButtonLink } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { CopyId } from "@/components/ui/copy";
import { SHORT_COMMIT } from "@/lib/base/hashes";
import type { ProposalDetail } from "@/lib/proposals/schema";
import { PullRequestLink } from "./pull-request-link";
import { targetOf } from "./stage";

/** It asks nothing first, since all that it makes is a proposal. */
function Revert({ id }: { id: string }): ReactNode {
  const router = useRouter();
  const revert = useMutation(
    api.proposals.revert.mutationOptions({ onSuccess: (made) => router.push(`/reviews/${made.id}`) }),
  );
  return (
    <Button
      permission="proposals.decide"
      title="Propose to undo this change"
      pending={revert.isPending || revert.isSuccess}
      onClick={() => revert.mutate({ id })}
    >
      <Undo2 />
      Revert
    </Button>
  );
}

export function Landed({ proposal }: { proposal: ProposalDetail }): ReactNode {
  const { id, gate, branch, project_id, landed_commit, landing_note, approved_by } = proposal;
  const actions = (
    <>
      {branch === "candidate" && <ButtonLink href={`/branches?project=${project_id}`}>Open Branches</ButtonLink>}
      <PullRequestLink of={proposal} />
      {landed_commit && <Revert id={id} />}
    </>
  );
  return (
    <Callout tone="ok" title={`Merged into ${targetOf(proposal)}`} action={gate === "workspace" && actions}>
      {landed_commit && (
        <>
          It landed as <CopyId value={landed_commit} length={SHORT_COMMIT} />.{" "}
        </>
      )}
      Approved by {approved_by}. {landing_note && visibleName(landing_note)}
      {branch === "candidate" && ` It reaches ${proposal.target_branch} when the candidate is promoted.`}
    </Callout>
  );
}
