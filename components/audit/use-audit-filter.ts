"use client";

import { z } from "zod";
import { useUrlChoice, useUrlState } from "@/components/ui/use-url-state";
import { type AuditFilter, actionKind, via } from "@/lib/insights/audit/schema";

const day = z.iso.date();

/** The start of a day where the reader is, some days on from the one given. */
function midnight(given: string, daysOn: number): string | undefined {
  if (!day.safeParse(given).success) {
    return undefined;
  }
  const date = new Date(`${given}T00:00`);
  date.setDate(date.getDate() + daysOn);
  return date.toISOString();
}

/** The filter, as the address states it. `from` and `to` are days, and both are included. */
export function useAuditFilter(): AuditFilter {
  const [actorId] = useUrlState("actor_id");
  const [goalId] = useUrlState("goal_id");
  const [way] = useUrlChoice("via", ["", ...via.options]);
  const [kind] = useUrlChoice("kind", ["", ...actionKind.options]);
  const [from] = useUrlState("from");
  const [to] = useUrlState("to");
  return {
    actor_id: actorId || undefined,
    goal_id: goalId || undefined,
    via: way || undefined,
    kind: kind || undefined,
    since: midnight(from, 0),
    before: midnight(to, 1),
  };
}
