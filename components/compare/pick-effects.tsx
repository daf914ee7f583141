import type { ReactNode } from "react";
import { targetOf } from "@/components/reviews/stage";
import { Fact, Facts } from "@/components/ui/facts";
import { shortCommit } from "@/lib/base/hashes";
import type { Comparison, Contender } from "@/lib/goals/exploration/comparison-schema";
import { unfinished } from "@/lib/goals/states";

type Choice = { comparison: Comparison; winner: Contender };

function nameAll(contenders: Contender[]): string {
  return new Intl.ListFormat("en").format(contenders.map(({ name }) => name));
}

function describeLanding({ comparison: { target_branch }, winner: { unit, proposal } }: Choice): string {
  if (unit.status === "done") {
    return "Nothing new. Its work is accepted already, and stays.";
  }
  if (target_branch === null || (proposal?.status !== "pending" && proposal?.status !== "approved")) {
    return "No file. Its reply becomes the result.";
  }
  const target = targetOf({ branch: proposal.branch, target_branch });
  return `Commit ${shortCommit(proposal.commit)}, on ${target} of ${proposal.project_id}, with you as its approver.`;
}

/** All that a pick would do now. */
export function PickEffects({ comparison, winner }: Choice): ReactNode {
  const others = comparison.contenders.filter(({ unit }) => unit.id !== winner.unit.id);
  const open = others.filter(({ unit }) => unfinished.includes(unit.status));
  const rejected = open.filter(({ unit }) => unit.status === "in_review");
  const stopped = open.filter(({ unit }) => unit.status !== "in_review");
  const landed = others.filter(({ proposal }) => proposal?.status === "applied");
  return (
    <Facts>
      <Fact label="Lands">{describeLanding({ comparison, winner })}</Fact>
      {rejected.length > 0 && <Fact label="Rejected">{nameAll(rejected)}</Fact>}
      {stopped.length > 0 && <Fact label="Stopped">{nameAll(stopped)}</Fact>}
      {landed.length > 0 && winner.unit.status !== "done" && (
        <Fact label="Not undone">
          What landed from {nameAll(landed)}. The winner lands on top of it, and may meet a conflict.
        </Fact>
      )}
    </Facts>
  );
}
