import { GitMergeConflict, OctagonAlert } from "lucide-react";
import type { ReactNode } from "react";
import { nameOfConflict } from "@/components/conflicts/names";
import { StartReconciling } from "@/components/conflicts/start-reconciling";
import { Checks } from "@/components/reviews/evidence";
import { ButtonLink } from "@/components/ui/button";
import type { UnitView } from "@/lib/goals/schema";
import type { ProposalDetail } from "@/lib/proposals/schema";
import { CancelUnit } from "../cancel-unit";
import { NeedActions, NeedCard } from "../need-card";
import { UnitName } from "../units";

export function ConflictCard({ unit, proposal }: { unit: UnitView; proposal: ProposalDetail }): ReactNode {
  const name = nameOfConflict(proposal.branch === "staging" ? "task" : proposal.branch, proposal.target_branch);
  return (
    <NeedCard icon={<GitMergeConflict />} title={name} subject={<UnitName id={unit.id} />}>
      <p className="whitespace-pre-line">{unit.reason}</p>
      <NeedActions>
        <ButtonLink href={`/conflicts/${proposal.conflict_id}`} variant="primary">
          Choose a way forward
        </ButtonLink>
        <CancelUnit unit={unit} />
      </NeedActions>
    </NeedCard>
  );
}

export function ReconciliationCard({ unit }: { unit: UnitView }): ReactNode {
  return (
    <NeedCard icon={<GitMergeConflict />} title="A reconciliation waits for you" subject={<UnitName id={unit.id} />}>
      <p>{unit.reason}</p>
      <NeedActions>
        <StartReconciling unit={unit} />
        <CancelUnit unit={unit} />
      </NeedActions>
    </NeedCard>
  );
}

export function StoppedPromotionCard({ proposal }: { proposal: ProposalDetail }): ReactNode {
  return (
    <NeedCard icon={<OctagonAlert />} title="The promotion stopped">
      <p>A required check failed, so nothing reached {proposal.target_branch}.</p>
      <Checks proposal={proposal} />
      <NeedActions>
        <ButtonLink href={`/branches?project=${proposal.project_id}`} variant="primary">
          Open Branches
        </ButtonLink>
      </NeedActions>
    </NeedCard>
  );
}
