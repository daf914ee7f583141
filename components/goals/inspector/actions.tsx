"use client";

import { Pause } from "lucide-react";
import type { ReactNode } from "react";
import { client } from "@/components/api/client";
import { waitsToBeStarted } from "@/components/conflicts/start-reconciling";
import { useConflict } from "@/components/conflicts/use-conflict";
import { WaysForward } from "@/components/conflicts/ways-forward";
import { ForkActions } from "@/components/forks/fork-actions";
import { compareUrl } from "@/components/forks/names";
import { Decision } from "@/components/reviews/decision";
import { ButtonLink } from "@/components/ui/button";
import { Query } from "@/components/ui/query";
import { unfinished } from "@/lib/goals/states";
import { ActButton } from "../act-button";
import { CancelUnit } from "../cancel-unit";
import { Needs } from "../needs/needs";
import { isUnderWay } from "../standing";
import { type Inspected, useProposal } from "./inspected";

/** `forGoal` adds what waits for a person anywhere in the goal. */
type ActionsProps = Inspected & { forGoal: boolean };

function UnitActions({ goal, node: { unit }, forGoal }: ActionsProps): ReactNode {
  const { id, status, kind, waits_for } = unit;
  const hasOwnCancel = status === "blocked" || waits_for === "unfreeze" || waitsToBeStarted(unit);
  const canCancel = isUnderWay(goal) && id !== goal.root.id && unfinished.includes(status) && !hasOwnCancel;
  return (
    <>
      {isUnderWay(goal) && <Needs goal={goal} only={forGoal ? undefined : id} />}
      <div className="flex flex-wrap gap-2 empty:hidden max-md:*:grow">
        {status === "running" && (kind === "task" || kind === "plan") && (
          <ActButton permission="goals.write" act={() => client.units.pause({ id })}>
            <Pause />
            Pause
          </ActButton>
        )}
        <ForkActions unit={unit} />
        {canCancel && <CancelUnit unit={unit} />}
      </div>
    </>
  );
}

/** The review page's own bar, set in the flow. */
function Verdicts({ node }: Inspected): ReactNode {
  const proposal = useProposal(node).data;
  return (
    <div className="*:static *:justify-start *:border-0 *:bg-transparent *:p-0! empty:hidden [&_p]:basis-full">
      {proposal && <Decision proposal={proposal} />}
    </div>
  );
}

function Ways({ id }: { id: string }): ReactNode {
  return <Query of={useConflict(id)}>{(clash) => <WaysForward {...clash} />}</Query>;
}

export function Actions(props: ActionsProps): ReactNode {
  const { node } = props;
  switch (node.kind) {
    case "unit":
      return <UnitActions {...props} />;
    case "proposal":
      return <Verdicts {...props} />;
    case "conflict":
      return node.conflict.status === "open" && <Ways id={node.id} />;
    case "pick":
      return <ButtonLink href={compareUrl(node.unit)}>Compare Results</ButtonLink>;
    case "steering":
      return null;
  }
}
