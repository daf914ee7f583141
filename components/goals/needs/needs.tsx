"use client";

import { useQuery } from "@tanstack/react-query";
import { CirclePause } from "lucide-react";
import dynamic from "next/dynamic";
import { type ReactNode, useState } from "react";
import { api, client } from "@/components/api/client";
import { describeFailure } from "@/components/api/failure";
import { waitsToBeStarted } from "@/components/conflicts/start-reconciling";
import { Button } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { limits } from "@/lib/base/limits";
import type { GoalView, UnitView } from "@/lib/goals/schema";
import { ActButton } from "../act-button";
import { NeedActions, NeedCard } from "../need-card";
import { QuestionCard } from "../question-card";
import { UnitName, useUnits } from "../units";
import { BlockedCard } from "./blocked-card";
import { ReconciliationCard } from "./landing-cards";
import { CountdownCard, LandingCard, ReviewsCard } from "./proposal-cards";

const PlanCard = dynamic(() => import("./plan-card"), { ssr: false });

const AT_FIRST = 3;
const AT_A_TIME = 10;

type Need = { key: string; unitId: string | null; card: ReactNode };

function PausedCard({ unit: { id, reason } }: { unit: UnitView }): ReactNode {
  return (
    <NeedCard icon={<CirclePause />} title="Paused" subject={<UnitName id={id} />}>
      <p>{reason} It keeps its conversation and files.</p>
      <NeedActions>
        <ActButton variant="primary" permission="goals.write" act={() => client.units.resume({ id })}>
          Resume
        </ActButton>
      </NeedActions>
    </NeedCard>
  );
}

function cardFor(goal: GoalView, unit: UnitView): ReactNode {
  if (unit.status === "blocked") {
    return <BlockedCard goal={goal} unit={unit} />;
  }
  if (waitsToBeStarted(unit)) {
    return <ReconciliationCard unit={unit} />;
  }
  if (unit.status === "in_review" && unit.kind === "plan") {
    return <PlanCard goal={goal} unitId={unit.id} />;
  }
  return unit.status === "paused" ? <PausedCard unit={unit} /> : null;
}

/** In the inbox's order. */
function useNeeds(goal: GoalView): { needs: Need[]; error: Error | null } {
  const { byId } = useUnits();
  const page = { goal_id: goal.id, limit: limits.pageSize };
  const questions = useQuery(api.questions.list.queryOptions({ input: { ...page, status: "open" } }));
  const approved = useQuery(api.proposals.list.queryOptions({ input: { ...page, status: "approved" } }));
  const pending = useQuery(api.proposals.list.queryOptions({ input: { ...page, status: "pending" } }));
  const toReview = pending.data?.items.filter((proposal) => proposal.review_run_id === null).toReversed() ?? [];
  const needs = [
    ...(approved.data?.items ?? []).toReversed().map((proposal) => ({
      key: proposal.id,
      unitId: proposal.unit_id,
      card: proposal.waiting_on ? (
        <LandingCard proposal={proposal} />
      ) : (
        proposal.apply_at && <CountdownCard proposal={proposal} applyAt={proposal.apply_at} />
      ),
    })),
    ...(questions.data?.items ?? []).toReversed().map((question) => ({
      key: question.id,
      unitId: question.unit_id,
      card: <QuestionCard question={question} subject={<UnitName id={question.unit_id} />} />,
    })),
    {
      key: "reviews",
      unitId: null,
      card: toReview.length > 0 && <ReviewsCard goalId={goal.id} proposals={toReview} />,
    },
    ...[...byId.values()].map((unit) => ({ key: unit.id, unitId: unit.id, card: cardFor(goal, unit) })),
  ];
  return { needs: needs.filter(({ card }) => card), error: questions.error ?? approved.error ?? pending.error };
}

/** All in a goal that waits for a person. What concerns the selected unit is always among those shown. */
export function Needs({ goal }: { goal: GoalView }): ReactNode {
  const { selected } = useUnits();
  const { needs, error } = useNeeds(goal);
  const [room, setRoom] = useState(AT_FIRST);
  const [touched, setTouched] = useState<ReadonlySet<string>>(new Set());
  const shown = needs.filter(({ key, unitId }, index) => index < room || unitId === selected?.id || touched.has(key));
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
