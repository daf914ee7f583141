"use client";

import type { ReactNode } from "react";
import { useConflict } from "@/components/conflicts/use-conflict";
import { visibleName } from "@/components/diffs/visible-text";
import { targetOf } from "@/components/reviews/stage";
import { Fact, Facts } from "@/components/ui/facts";
import { RelativeTime } from "@/components/ui/figures";
import { Link } from "@/components/ui/link";
import { LogView } from "@/components/ui/log-view";
import { Query } from "@/components/ui/query";
import { plural } from "@/lib/base/text";
import { Prose } from "../prose";
import type { Beat } from "../timeline/story";
import type { TreeNode } from "../tree/nodes";
import { BeatList } from "./decision-log";
import { type Inspected, useProposal } from "./inspected";
import { Part } from "./part";
import { UnitContext } from "./unit-context";

function ProposalContext({ node }: Inspected): ReactNode {
  return (
    <Query of={useProposal(node)}>
      {(proposal) => (
        <>
          <Facts>
            <Fact label="Changes">
              <Link href={`/reviews/${proposal.id}`} className="link">
                {plural(proposal.file_count, "file")}, on the review page
              </Link>
            </Fact>
            <Fact label="Lands on">{targetOf(proposal)}</Fact>
            <Fact label="Proposed">
              <RelativeTime at={proposal.created_at} />
            </Fact>
            {proposal.approved_by && <Fact label="Approved by">{proposal.approved_by}</Fact>}
            {proposal.waiting_on && <Fact label="Waits on">{proposal.waiting_on}</Fact>}
          </Facts>
          <Part title="Summary">
            <Prose label="Summary" text={proposal.summary.trim() || "The agent left no summary."} />
          </Part>
        </>
      )}
    </Query>
  );
}

function ConflictContext({ id }: { id: string }): ReactNode {
  return (
    <Query of={useConflict(id)}>
      {({ conflict, branch }) => (
        <>
          <Facts>
            <Fact label="With">
              <Link href={`/conflicts/${id}`} className="link">
                Newer work on {branch}
              </Link>
            </Fact>
            <Fact label="Met">
              <RelativeTime at={conflict.created_at} />
            </Fact>
            {conflict.taken_by && <Fact label="Decided by">{conflict.taken_by}</Fact>}
          </Facts>
          {conflict.paths.length > 0 && (
            <Part title="Files in conflict">
              <LogView label="Files in conflict" text={conflict.paths.map(visibleName).join("\n")} from="start" />
            </Part>
          )}
        </>
      )}
    </Query>
  );
}

function records({ id, kind, unit }: TreeNode, beat: Beat): boolean {
  if (kind === "pick") {
    return beat.type === "winner.picked" && beat.data.unit_id === unit.id;
  }
  return "signal_id" in beat.data && beat.data.signal_id === id;
}

export function Context({ goal, node }: Inspected): ReactNode {
  switch (node.kind) {
    case "unit":
      return <UnitContext goal={goal} unit={node.unit} />;
    case "proposal":
      return <ProposalContext goal={goal} node={node} />;
    case "conflict":
      return <ConflictContext id={node.id} />;
    case "steering":
    case "pick":
      return <BeatList goalId={goal.id} choose={(beats) => beats.filter((beat) => records(node, beat))} />;
  }
}
