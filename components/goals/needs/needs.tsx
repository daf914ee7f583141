"use client";

import { useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { api } from "@/components/api/client";
import { describeFailure } from "@/components/api/failure";
import { waitsToBeStarted } from "@/components/conflicts/start-reconciling";
import { Button } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { limits } from "@/lib/base/limits";
import type { GoalView, UnitView } from "@/lib/goals/schema";
import { QuestionCard } from "../question-card";
import { UnitName, useUnits } from "../units";
import { BlockedCard } from "./blocked-card";
import { ReconciliationCard } from "./landing-cards";
import { PausedCard } from "./paused-card";
import { CountdownCard, LandingCard, ReviewsCard } from "./proposal-cards";
import { WinnerCard } from "./winner-card";

const AT_FIRST = 3;
const AT_A_TIME = 10;

type Need = { key: string; card: ReactNode };

type NeedsProps = { goal: GoalView /** Keeps to the needs of this unit. */; only?: string | undefined };

function cardFor(goal: GoalView, unit: UnitView): ReactNode {
  if (unit.status === "blocked") {
    return <BlockedCard goal={goal} unit={unit} />;
  }
  if (waitsToBeStarted(unit)) {
    return <ReconciliationCard unit={unit} />;
  }
  return unit.status === "paused" ? <PausedCard unit={unit} /> : null;
}

/** In the inbox's order. */
function useNeeds({ goal, only }: NeedsProps): { needs: Need[]; error: Error | null } {
  const { byId } = useUnits();
  const page = { goal_id: goal.id, limit: limits.pageSize };
  const ofUnit = { ...page, unit_id: only };
  const questions = useQuery(api.questions.list.queryOptions({ input: { ...page, status: "open" } }));
  const approved = useQuery(api.proposals.list.queryOptions({ input: { ...ofUnit, status: "approved" } }));
  const pending = useQuery(api.proposals.list.queryOptions({ input: { ...ofUnit, status: "pending" } }));
  const isWanted = (unitId: string | null): boolean => only === undefined || unitId === only;
  const units = goal.units.filter(({ id }) => isWanted(id));
  const contested = new Set(goal.units.filter(({ status }) => status === "in_review").map((unit) => unit.rival_of));
  const toReview = (pending.data?.items ?? [])
    .filter(({ review_run_id, unit_id }) => review_run_id === null && !byId.get(unit_id)?.rival_of)
    .toReversed();
  const needs = [
    ...(approved.data?.items ?? []).toReversed().map((proposal) => ({
      key: proposal.id,
      card: proposal.waiting_on ? (
        <LandingCard proposal={proposal} />
      ) : (
        proposal.apply_at && <CountdownCard proposal={proposal} applyAt={proposal.apply_at} />
      ),
    })),
    ...(questions.data?.items ?? []).toReversed().map((question) => ({
      key: question.id,
      card: isWanted(question.unit_id) && (
        <QuestionCard question={question} subject={<UnitName id={question.unit_id} />} />
      ),
    })),
    { key: "reviews", card: toReview.length > 0 && <ReviewsCard goalId={goal.id} proposals={toReview} /> },
    ...units
      .filter(({ id }) => contested.has(id))
      .map((holder) => ({
        key: `winner of ${holder.id}`,
        card: <WinnerCard holder={holder} rivals={goal.units.filter(({ rival_of }) => rival_of === holder.id)} />,
      })),
    ...units.map((unit) => ({ key: unit.id, card: cardFor(goal, unit) })),
  ];
  return { needs: needs.filter(({ card }) => card), error: questions.error ?? approved.error ?? pending.error };
}

/** All in a goal that waits for a person, apart from its plans. */
export function Needs(props: NeedsProps): ReactNode {
  const { needs, error } = useNeeds(props);
  const [room, setRoom] = useState(AT_FIRST);
  const [touched, setTouched] = useState<ReadonlySet<string>>(new Set());
  const shown = needs.filter(({ key }, index) => index < room || touched.has(key));
  return (
    <>
      {error && <Callout tone="danger">What needs you may be out of date. {describeFailure(error)}</Callout>}
      {shown.map(({ key, card }) => (
        // A card that someone is typing in must not be pushed out by a more urgent one.
        <div key={key} onFocusCapture={() => setTouched((keys) => new Set(keys).add(key))}>
          {card}
        </div>
      ))}
      {shown.length < needs.length && (
        <Button onClick={() => setRoom(room + AT_A_TIME)}>Show more ({needs.length - shown.length} waiting)</Button>
      )}
    </>
  );
}
