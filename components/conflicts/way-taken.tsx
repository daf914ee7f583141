"use client";

import { skipToken, useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { api } from "@/components/api/client";
import { visibleLines } from "@/components/diffs/visible-text";
import { stageOf, targetOf } from "@/components/reviews/stage";
import { ButtonLink } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import type { Tone } from "@/components/ui/tone";
import type { UnitView } from "@/lib/goals/schema";
import type { ConflictView } from "@/lib/proposals/conflicts/schema";
import type { ProposalDetail } from "@/lib/proposals/schema";
import { StartReconciling, waitsToBeStarted } from "./start-reconciling";
import type { Clash } from "./use-conflict";

type Sequel = { tone: Tone; text: string };

function describeChoice({ status, taken_by, unit_id }: ConflictView): string {
  if (taken_by === null) {
    return "Closed, with no way forward taken";
  }
  if (unit_id !== null) {
    return `${taken_by} chose Reconcile`;
  }
  return `${taken_by} chose ${status === "restarted" ? "Restart" : "Resolve manually"}`;
}

/** Where the work that took the loser's place stands now. */
function sequelOf(unit: UnitView, result: ProposalDetail | undefined): Sequel {
  switch (result && stageOf(result)) {
    case "applied":
      return { tone: "ok", text: `The result has landed on ${result && targetOf(result)}.` };
    case "reverted":
      return { tone: "neutral", text: "The result landed, and was then taken back." };
    case "needs_review":
      return { tone: "attention", text: "The result is waiting for review." };
    case "agent_review":
      return { tone: "active", text: "An agent is reviewing the result." };
    case "countdown":
    case "landing":
      return { tone: "active", text: "The result is in the merge queue." };
  }
  const reason = visibleLines(unit.reason?.split("\n\n")[0] ?? "");
  if (unit.waits_for === "person") {
    return { tone: "attention", text: reason };
  }
  return unit.status === "running" || unit.status === "pending"
    ? { tone: "active", text: "The work is under way. Its result will show here." }
    : { tone: "neutral", text: reason };
}

export function WayTaken({ conflict, proposal }: Clash): ReactNode {
  const unit = useQuery(api.units.get.queryOptions({ input: { id: conflict.unit_id ?? proposal.unit_id } })).data;
  const resultId = unit?.proposal_id === proposal.id ? null : unit?.proposal_id;
  const result = useQuery(
    api.proposals.get.queryOptions({ input: resultId ? { id: resultId, omit: "files" } : skipToken }),
  ).data;
  const sequel = unit && sequelOf(unit, result);
  const actions = (
    <>
      {unit && waitsToBeStarted(unit) && <StartReconciling unit={unit} />}
      {result && (
        <ButtonLink href={`/reviews/${result.id}`} variant={sequel?.tone === "attention" ? "primary" : "secondary"}>
          Open the result
        </ButtonLink>
      )}
      <ButtonLink href={`/goals/${conflict.goal_id}`}>Open the goal</ButtonLink>
    </>
  );
  return (
    <Callout tone={sequel?.tone} title={describeChoice(conflict)} action={actions}>
      {sequel?.text}
    </Callout>
  );
}
