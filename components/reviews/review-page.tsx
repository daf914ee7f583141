"use client";

import { usePrefetchQuery, useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { api } from "@/components/api/client";
import { useJump } from "@/components/diffs/use-jump";
import { CopyId } from "@/components/ui/copy";
import { RelativeTime } from "@/components/ui/figures";
import { Markdown } from "@/components/ui/markdown";
import { Page, PageHeader, Section } from "@/components/ui/page";
import { Query } from "@/components/ui/query";
import { ScriptedBadge } from "@/components/ui/status";
import { SHORT_COMMIT } from "@/lib/base/hashes";
import type { ProposalDetail } from "@/lib/proposals/schema";
import { Decision } from "./decision";
import { Details } from "./details";
import { EarlierReviews } from "./earlier-reviews";
import { EvidenceSection } from "./evidence";
import { ProposalChanges } from "./proposal-changes";
import { RivalNote } from "./rival-note";
import { targetOf } from "./stage";
import { StageBadge } from "./stage-badge";
import { Standing } from "./standing";
import { filesQuery } from "./use-changes";
import { useRivalry } from "./use-rivalry";
import { useViewed, type Viewed } from "./use-viewed";

/** Models often head a summary with that word, which its section says already. */
const OWN_HEADING = /^#+ Summary:?\s*\n/i;

function Heading({ proposal }: { proposal: ProposalDetail }): ReactNode {
  return (
    <PageHeader
      back={{ href: "/reviews", label: "Reviews" }}
      title={proposal.title}
      badges={
        <div className="flex gap-1.5">
          <StageBadge proposal={proposal} />
          {proposal.scripted && <ScriptedBadge />}
        </div>
      }
      description={
        <>
          <CopyId value={proposal.commit} length={SHORT_COMMIT} /> into{" "}
          <span className="font-medium text-fg">{targetOf(proposal)}</span> · proposed{" "}
          <RelativeTime at={proposal.created_at} />
        </>
      }
    />
  );
}

function Review({ proposal, viewed }: { proposal: ProposalDetail; viewed: Viewed | undefined }): ReactNode {
  const jump = useJump();
  const rivalry = useRivalry(proposal);
  return (
    <>
      <Heading proposal={proposal} />
      <div className="mb-6 space-y-3 empty:hidden">
        {!(rivalry && proposal.status === "pending") && <Standing proposal={proposal} />}
        {rivalry && <RivalNote {...rivalry} />}
      </div>
      <div className="mb-6 grid gap-x-12 gap-y-6 border-b pb-6 lg:grid-cols-[minmax(0,1fr)_15rem]">
        <div className="min-w-0 *:space-y-2 [&>section+section]:mt-6!">
          <EvidenceSection proposal={proposal} onOpen={jump.to} />
          <Section title="Summary">
            <Markdown>{proposal.summary.trim().replace(OWN_HEADING, "") || "The agent left no summary."}</Markdown>
          </Section>
          <EarlierReviews proposal={proposal} onOpen={jump.to} />
        </div>
        <Details proposal={proposal} />
      </div>
      {viewed && <ProposalChanges proposal={proposal} viewed={viewed} jump={jump} />}
    </>
  );
}

export function ReviewPage({ id }: { id: string }): ReactNode {
  // This is read again at every live event. The files never change, so they are read once, apart.
  const proposal = useQuery(api.proposals.get.queryOptions({ input: { id, omit: "files" } }));
  usePrefetchQuery(filesQuery(id));
  const viewed = useViewed(id);
  return (
    <>
      <Page width="full">
        <Query of={proposal}>{(loaded) => <Review proposal={loaded} viewed={viewed} />}</Query>
      </Page>
      {proposal.data && <Decision proposal={proposal.data} />}
    </>
  );
}
