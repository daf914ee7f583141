"use client";

import type { ReactNode } from "react";
import { compareUrl, nameOfComparison } from "@/components/forks/names";
import { ButtonLink } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import type { Rivalry } from "./use-rivalry";

export function RivalNote({ comparison: { strategy, pick, contenders }, contender }: Rivalry): ReactNode {
  const { unit, name, can_win } = contender;
  const compare = <ButtonLink href={compareUrl(unit)}>{nameOfComparison(strategy !== null)}</ButtonLink>;
  if (can_win) {
    return (
      <Callout tone="attention" title={`This is ${name}, and it lands only if a person picks it`} action={compare}>
        Approving it picks it as the winner, which rejects or stops the other attempts.
      </Callout>
    );
  }
  const winner = contenders.find((one) => one.unit.id === pick?.unit_id);
  return (
    <Callout action={compare}>
      This is {name}, one of {contenders.length} attempts at the same work.
      {pick && winner && ` ${pick.by} picked ${winner.name}.`}
    </Callout>
  );
}
