import type { ReactNode } from "react";
import { Status } from "@/components/ui/status";
import type { ProposalView } from "@/lib/proposals/schema";
import { isDropped, stageOf } from "./stage";

/** Amber only while a person is needed, which the status alone does not say. */
export function StageBadge({ proposal }: { proposal: ProposalView }): ReactNode {
  const stage = stageOf(proposal);
  if (stage === "applied" && proposal.branch === "candidate") {
    return <Status of="proposal" value="on_candidate" />;
  }
  if (stage === "held" && proposal.pull_request) {
    return <Status of="proposal" value="pull_request" />;
  }
  if (stage === "frozen") {
    return <Status of="proposal" value="held" reason={proposal.waiting_on} />;
  }
  if (isDropped(proposal)) {
    return <Status of="proposal" value="dropped" />;
  }
  return <Status of="proposal" value={stage === "held" || stage === "agent_review" ? stage : proposal.status} />;
}
