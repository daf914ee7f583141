"use client";

import { Columns2, History } from "lucide-react";
import type { ReactNode } from "react";
import { useUnits } from "@/components/goals/units";
import { ButtonLink } from "@/components/ui/button";
import type { UnitView } from "@/lib/goals/schema";
import { hasRun, InjectConstraint, RunWithDifferentModel } from "./fork-dialogs";
import { compareUrl, nameOfComparison } from "./names";

/** A paused unit has the same button on its card. */
const REDIRECTABLE: UnitView["status"][] = ["running", "blocked"];
const COMPLETED: UnitView["status"][] = ["in_review", "done"];

function Compare({ unit }: { unit: UnitView }): ReactNode {
  const holderId = unit.rival_of ?? unit.id;
  const rivals = [...useUnits().byId.values()].filter(({ rival_of }) => rival_of === holderId);
  const isExperiment = unit.kind === "experiment" || rivals.some(({ fork_reason }) => fork_reason === "experiment");
  // An experiment that is superseded has handed its forks to the winner.
  const hasResults = rivals.some(hasRun) || (unit.kind === "experiment" && unit.status === "superseded");
  const hasWinnerCard = unit.id === holderId && rivals.some(({ status }) => status === "in_review");
  if (!hasResults || hasWinnerCard) {
    return null;
  }
  return (
    <ButtonLink href={compareUrl(unit)}>
      <Columns2 />
      {nameOfComparison(isExperiment)}
    </ButtonLink>
  );
}

/** The ways to explore from one unit, as buttons for the caller to lay out. */
export function ForkActions({ unit }: { unit: UnitView }): ReactNode {
  const runId = unit.run_ids.at(-1);
  return (
    <>
      <Compare unit={unit} />
      {hasRun(unit) && REDIRECTABLE.includes(unit.status) && <InjectConstraint unit={unit} />}
      {hasRun(unit) && COMPLETED.includes(unit.status) && <RunWithDifferentModel unit={unit} />}
      {runId && (
        <ButtonLink href={`/runs/${runId}/replay`}>
          <History />
          Trajectory Replay
        </ButtonLink>
      )}
    </>
  );
}
