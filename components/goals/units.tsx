"use client";

import { createContext, type ReactNode, use, useMemo } from "react";
import { useUrlState } from "@/components/ui/use-url-state";
import type { GoalView, UnitView } from "@/lib/goals/schema";

type Units = {
  /** The root first, then the rest in the order in which they were made. */
  byId: ReadonlyMap<string, UnitView>;
  selected: UnitView | undefined;
  select(id: string): void;
};

const UnitsContext = createContext<Units | null>(null);

/** A goal's units, and the one that `?unit=` names. */
export function UnitsProvider({ goal: { root, units }, children }: { goal: GoalView; children: ReactNode }): ReactNode {
  const byId = useMemo(() => new Map([root, ...units].map((unit) => [unit.id, unit])), [root, units]);
  const [selectedId, select] = useUrlState("unit");
  return <UnitsContext value={{ byId, selected: byId.get(selectedId), select }}>{children}</UnitsContext>;
}

export function useUnits(): Units {
  const units = use(UnitsContext);
  if (units === null) {
    throw new Error("useUnits works only on a goal's page.");
  }
  return units;
}

/** A task's title, which selects it. The root goes unnamed, since the page is about it. */
export function UnitName({ id }: { id: string | null }): ReactNode {
  const { byId, select } = useUnits();
  const unit = byId.get(id ?? "");
  if (!unit?.parent_id) {
    return null;
  }
  return (
    <button
      type="button"
      title={unit.title}
      onClick={() => select(unit.id)}
      className="min-h-6 min-w-0 truncate rounded text-left text-muted underline-offset-2 hover:text-fg hover:underline"
    >
      {unit.title}
    </button>
  );
}
