"use client";

import { useQuery } from "@tanstack/react-query";
import { GitFork, Shuffle, Signpost } from "lucide-react";
import type { ReactNode } from "react";
import { api } from "@/components/api/client";
import { Button } from "@/components/ui/button";
import { FormDialog } from "@/components/ui/dialog";
import type { UnitView } from "@/lib/goals/schema";
import { ForkForm } from "./fork-form";

const WAITS_FOR_A_PICK = "The original stays as it is, and the fork lands only if you pick it.";

export function hasRun({ kind, run_ids }: UnitView): boolean {
  return kind === "task" && run_ids.length > 0;
}

export function InjectConstraint({ unit }: { unit: UnitView }): ReactNode {
  const trigger = (
    <Button permission="goals.write">
      <Signpost />
      Inject constraint
    </Button>
  );
  return (
    <FormDialog
      wide
      trigger={trigger}
      title="Inject constraint"
      description="A fork goes on from the same files and conversation, with your constraint. It takes this unit's place, and this unit's history stays as it is."
    >
      {(close) => <ForkForm unit={unit} from={undefined} action="Redirect" onDone={close} />}
    </FormDialog>
  );
}

export function RunWithDifferentModel({ unit }: { unit: UnitView }): ReactNode {
  const trigger = (
    <Button permission="goals.write">
      <Shuffle />
      Run with different model
    </Button>
  );
  return (
    <FormDialog
      wide
      trigger={trigger}
      title="Run with different model"
      description={`A fork does the same task again, from the same base. ${WAITS_FOR_A_PICK}`}
    >
      {(close) => <ForkForm unit={unit} from="start" action="Start the fork" onDone={close} />}
    </FormDialog>
  );
}

type ForkFromStepProps = { unitId: string; stepId: string; number: number; onOpen: () => void };

export function ForkFromStep({ unitId, stepId, number, onOpen }: ForkFromStepProps): ReactNode {
  const unit = useQuery(api.units.get.queryOptions({ input: { id: unitId } })).data;
  if (!unit || !hasRun(unit)) {
    return null;
  }
  const trigger = (
    <Button variant="primary" permission="goals.write" onClick={onOpen}>
      <GitFork />
      Fork from this step
    </Button>
  );
  return (
    <FormDialog
      wide
      trigger={trigger}
      title={`Fork from step ${number}`}
      description={`The fork gets this step's files and conversation, and no earlier model call is made again. ${WAITS_FOR_A_PICK}`}
    >
      {(close) => <ForkForm unit={unit} from={stepId} action="Start the fork" onDone={close} />}
    </FormDialog>
  );
}
