"use client";

import dynamic from "next/dynamic";
import type { ReactNode } from "react";
import { Segmented } from "@/components/ui/segmented";
import { useUrlChoice } from "@/components/ui/use-url-state";
import { useWide } from "@/components/ui/use-wide";
import type { GoalView } from "@/lib/goals/schema";
import { UnitList } from "./unit-list";

const UnitGraph = dynamic(() => import("./unit-graph"), {
  ssr: false,
  loading: () => <div className="h-44 bg-subtle" />,
});

const views = [
  { value: "graph", label: "Graph" },
  { value: "list", label: "List" },
] as const;

/** A goal's tasks, as a graph where there is room for one. */
export function UnitMap({ goal }: { goal: GoalView }): ReactNode {
  const [view, setView] = useUrlChoice("view", ["graph", "list"]);
  const wide = useWide();
  const tasks = goal.units.filter((unit) => unit.parent_id !== null);
  const done = tasks.filter((unit) => unit.status === "done").length;
  return (
    <section aria-label="Tasks" className="space-y-3">
      <div className="flex min-h-8 items-center gap-3">
        <h2 className="font-semibold text-base">Tasks</h2>
        <span className="grow text-muted tabular-nums">
          {done} of {tasks.length} done
        </span>
        {wide && <Segmented label="View" options={views} value={view} onChange={setView} />}
      </div>
      <div className="overflow-hidden rounded-lg border">
        {wide && view === "graph" ? <UnitGraph goal={goal} /> : <UnitList rootId={goal.root.id} />}
      </div>
    </section>
  );
}
