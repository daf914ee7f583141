"use client";

import type { ReactNode } from "react";
import { Changes } from "@/components/diffs/changes";
import type { Jump } from "@/components/diffs/use-jump";
import { Section } from "@/components/ui/page";
import { Query } from "@/components/ui/query";
import { Segmented } from "@/components/ui/segmented";
import { useUrlChoice } from "@/components/ui/use-url-state";
import type { ProposalDetail } from "@/lib/proposals/schema";
import { lastReviewed, useChanges } from "./use-changes";
import { useReviewing } from "./use-reviewing";
import type { Viewed } from "./use-viewed";

const scopes = [
  { value: "all", label: "All changes" },
  { value: "since", label: "Changes since my last review" },
] as const;

type ProposalChangesProps = { proposal: ProposalDetail; viewed: Viewed; jump: Jump };

export function ProposalChanges({ proposal, viewed, jump }: ProposalChangesProps): ReactNode {
  const [scope, setScope] = useUrlChoice("changes", ["all", "since"]);
  const reviewed = lastReviewed(proposal);
  const since = scope === "since" ? reviewed : undefined;
  const changes = useChanges(proposal, since);
  const review = useReviewing(proposal, viewed, since === undefined);
  const range = { id: proposal.project_id, from: since?.commit ?? proposal.base_commit, to: proposal.commit };
  const hint = (
    <>
      <span className="pointer-coarse:hidden">Click a line's number to comment on it.</span>
      <span className="not-pointer-coarse:hidden">Tap a line to comment on it.</span>
    </>
  );
  return (
    <Section
      title="Changes"
      description={review.onPickLine && hint}
      actions={reviewed && <Segmented label="Changes to show" options={scopes} value={scope} onChange={setScope} />}
    >
      <Query of={changes}>
        {(files) => <Changes key={range.from} range={range} files={files} jump={jump} review={review} />}
      </Query>
    </Section>
  );
}
