"use client";

import { PanelRightClose, PanelRightOpen } from "lucide-react";
import dynamic from "next/dynamic";
import { type ReactNode, useDeferredValue, useMemo, useState } from "react";
import { useLoaded } from "@/components/api/use-loaded";
import { Button } from "@/components/ui/button";
import { Query } from "@/components/ui/query";
import { Segmented } from "@/components/ui/segmented";
import { useUrlChoice } from "@/components/ui/use-url-state";
import { useWide } from "@/components/ui/use-wide";
import type { GoalView } from "@/lib/goals/schema";
import { useUnits } from "../units";
import { matches } from "./describe-node";
import { walk } from "./nodes";
import { Toolbar } from "./toolbar";
import type { TreeCanvasProps } from "./tree-canvas";
import { TreeList } from "./tree-list";
import { useFolding } from "./use-folding";

function Blank(): ReactNode {
  return <div className="h-52 bg-subtle" />;
}

function TreeCanvas(props: TreeCanvasProps): ReactNode {
  const canvas = useLoaded("tree", () => import("./tree-canvas"));
  return canvas.isPending ? <Blank /> : <Query of={canvas}>{({ default: Canvas }) => <Canvas {...props} />}</Query>;
}

const UnitGraph = dynamic(() => import("../graph/unit-graph"), { ssr: false, loading: Blank });

const views = [
  { value: "tree", label: "Tree" },
  { value: "graph", label: "Dependencies" },
  { value: "list", label: "List" },
] as const;

/** Whether the tree has the page's whole width, with the inspector under it and not beside it. */
export function useFullWidth(): [boolean, () => void] {
  const [width, setWidth] = useUrlChoice("width", ["usual", "full"]);
  return [width === "full", () => setWidth(width === "full" ? "usual" : "full")];
}

function WidthButton(): ReactNode {
  const [isFull, toggle] = useFullWidth();
  return (
    <Button
      variant="ghost"
      size="icon"
      aria-label="Full width"
      title="Full width"
      aria-pressed={isFull}
      onClick={toggle}
      className="-ml-1.5"
    >
      {isFull ? <PanelRightOpen /> : <PanelRightClose />}
    </Button>
  );
}

/** A goal and all that has come of it: as a tree where there is room for one, and otherwise as a list. */
export function DecisionTree({ goal }: { goal: GoalView }): ReactNode {
  const { tree } = useUnits();
  const [chosen, choose] = useUrlChoice("view", ["tree", "graph", "list"]);
  const wide = useWide("lg");
  const folding = useFolding();
  const [search, setSearch] = useState("");
  const sought = useDeferredValue(search.trim());
  const found = useMemo(
    () => (sought === "" ? null : new Set(walk(tree.top).filter((node) => matches(node, sought)))),
    [tree, sought],
  );
  const tasks = goal.units.filter((unit) => unit.parent_id && !unit.rival_of && unit.status !== "superseded");
  const done = tasks.filter(({ status }) => status === "done").length;
  const offered = views.filter(({ value }) => value !== "graph" || tasks.length > 0);
  const view = wide ? (offered.find(({ value }) => value === chosen)?.value ?? "tree") : "list";
  return (
    <section aria-label="Decision Tree" className="space-y-3">
      <div className="flex min-h-8 items-center gap-3">
        <h2 className="whitespace-nowrap font-semibold text-base">Decision Tree</h2>
        <span className="grow truncate text-muted tabular-nums">
          {tasks.length > 0 && `${done} of ${tasks.length} done`}
        </span>
        {wide && <Segmented label="View" options={offered} value={view} onChange={choose} className="shrink-0" />}
        {wide && <WidthButton />}
      </div>
      <div className="overflow-hidden rounded-lg border outline-accent has-[[role=application]:focus-visible]:outline-2">
        {view !== "graph" && <Toolbar search={search} onSearch={setSearch} found={found} folding={folding} />}
        {view === "tree" && <TreeCanvas folding={folding} found={found} />}
        {view === "graph" && <UnitGraph />}
        {view === "list" && <TreeList folding={folding} found={found} />}
      </div>
    </section>
  );
}
