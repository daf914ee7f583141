"use client";

import { GitBranch } from "lucide-react";
import { type ReactNode, useState } from "react";
import { ButtonLink } from "@/components/ui/button";
import { CopyId } from "@/components/ui/copy";
import { List } from "@/components/ui/list";
import { Section } from "@/components/ui/page";
import { EmptyState } from "@/components/ui/states";
import { SHORT_COMMIT } from "@/lib/base/hashes";
import { plural } from "@/lib/base/text";
import type { CandidateView } from "@/lib/proposals/schema";
import { HeldProposal } from "./held-proposal";
import { Promote } from "./promote";
import { hasStopped, Promoted, Promotion } from "./promotion";

function Empty({ projectId, target }: { projectId: string; target: string }): ReactNode {
  return (
    <div className="rounded-lg border">
      <EmptyState
        icon={<GitBranch />}
        title="The candidate holds nothing"
        action={<ButtonLink href={`/settings/projects/${projectId}`}>Project settings</ButtonLink>}
      >
        Set a project or a goal to land on the candidate branch, and its approved work waits here while {target} stays
        still.
      </EmptyState>
    </div>
  );
}

export function Candidate({ projectId, candidate }: { projectId: string; candidate: CandidateView }): ReactNode {
  const { commit, proposals, promotion, target_branch } = candidate;
  // The candidate forgets a promotion that has ended, so the last one seen is kept to say how it did.
  const [watched, setWatched] = useState<string>();
  if (promotion && promotion.goal_id !== watched) {
    setWatched(promotion.goal_id);
  }
  const isFree = promotion === null || hasStopped(promotion);
  const standing = commit && (
    <>
      At <CopyId value={commit} length={SHORT_COMMIT} />, with {plural(proposals.length, "proposal")}, oldest first.
    </>
  );
  return (
    <Section
      title="Candidate"
      description={standing || `Work that waits to be promoted to ${target_branch}.`}
      actions={
        commit && isFree && <Promote projectId={projectId} candidate={{ ...candidate, commit }} onStart={setWatched} />
      }
    >
      {promotion ? (
        <Promotion proposal={promotion} target={target_branch} />
      ) : (
        watched && <Promoted goalId={watched} target={target_branch} />
      )}
      {proposals.length === 0 ? (
        <Empty projectId={projectId} target={target_branch} />
      ) : (
        <List label="On the candidate">
          {proposals.map((proposal) => (
            <HeldProposal key={proposal.id} proposal={proposal} canDrop={isFree} />
          ))}
        </List>
      )}
    </Section>
  );
}
