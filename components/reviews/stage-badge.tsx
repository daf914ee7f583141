import type { ReactNode } from "react";
import { Status } from "@/components/ui/status";
import type { ProposalView } from "@/lib/proposals/schema";
import { stageOf } from "./stage";

/** Amber only while a person is needed, which the status alone does not say. */
export function StageBadge({ proposal }: { proposal: ProposalView }): ReactNode {
  const stage = stageOf(proposal);
  return <Status of="proposal" value={stage === "held" || stage === "agent_review" ? stage : proposal.status} />;
}
