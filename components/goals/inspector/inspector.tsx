"use client";

import { X } from "lucide-react";
import { type ReactNode, useId } from "react";
import { Button } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { Tabs } from "@/components/ui/tabs";
import type { GoalView } from "@/lib/goals/schema";
import { lookOf, wordsOf } from "../tree/describe-node";
import { NodeIcon } from "../tree/marks";
import { isWholeGoal, type TreeNode } from "../tree/nodes";
import { UnitName, useUnits } from "../units";
import { Actions } from "./actions";
import { Context } from "./context";
import { Conversation } from "./conversation";
import { Costs } from "./costs";
import { DecisionLog } from "./decision-log";
import { Diff } from "./diff";
import { Evidence } from "./evidence";
import type { Inspected } from "./inspected";

function Standing({ node }: { node: TreeNode }): ReactNode {
  const { label, explanation } = lookOf(node);
  const isUnit = node.kind === "unit";
  return (
    <div className="space-y-1">
      <p className="flex items-center gap-2 whitespace-nowrap">
        <NodeIcon node={node} />
        <span className="font-medium">{label}</span>
        <span className="-ml-1 text-muted">· {wordsOf(node).sort}</span>
        {!isUnit && !isWholeGoal(node.unit) && (
          <span className="-ml-1 flex min-w-0 items-center gap-1 text-muted">
            of <UnitName id={node.unit.id} />
          </span>
        )}
      </p>
      {node.need === null && <p className="line-clamp-4 text-muted">{(isUnit && node.unit.reason) || explanation}</p>}
    </div>
  );
}

function Sections(inspected: Inspected): ReactNode {
  return (
    <div className="@container @max-sm:**:[[role=tab]]:grow @max-sm:**:[[role=tab]]:text-xs **:[[role=tablist]]:mb-4 **:[[role=tablist]]:justify-between **:[[role=tablist]]:gap-0">
      <Tabs
        label="Inspector"
        tabs={[
          { value: "context", label: "Context", content: <Context {...inspected} /> },
          { value: "conversation", label: "Conversation", content: <Conversation {...inspected} /> },
          { value: "diff", label: "Diff", content: <Diff {...inspected} /> },
          { value: "evidence", label: "Evidence", content: <Evidence {...inspected} /> },
          { value: "cost", label: "Cost", content: <Costs {...inspected} /> },
          { value: "decisions", label: "Decisions", content: <DecisionLog {...inspected} /> },
        ]}
      />
    </div>
  );
}

/** Beside the tree: the selected node, or else the goal as a whole. */
export function InspectorPanel({ goal }: { goal: GoalView }): ReactNode {
  const { tree, selectedNode, select } = useUnits();
  const heading = useId();
  const node = selectedNode ?? tree.byId.get(goal.root.id) ?? tree.top;
  const isPart = selectedNode !== undefined && selectedNode !== tree.top;
  return (
    <aside aria-labelledby={heading} className="sticky top-6 max-h-[calc(100dvh-3rem)] overflow-y-auto px-1 pb-1">
      <div className="mb-3 flex min-h-8 items-center justify-between gap-2">
        <h2 id={heading} className="min-w-0 font-semibold text-base">
          {isPart ? wordsOf(node).title : "Details"}
        </h2>
        {selectedNode && (
          <Button variant="ghost" size="icon" aria-label="Clear the selection" onClick={() => select("")}>
            <X />
          </Button>
        )}
      </div>
      <div key={node.id} className="space-y-4">
        {isPart && <Standing node={node} />}
        <Actions goal={goal} node={node} forGoal={!isPart} />
        <Sections goal={goal} node={node} />
      </div>
    </aside>
  );
}

/** Over the list, where there is no room beside it. */
export function InspectorSheet({ goal }: { goal: GoalView }): ReactNode {
  const { selectedNode: node, select } = useUnits();
  return (
    node && (
      <Dialog open wide title={wordsOf(node).title} onOpenChange={() => select("")}>
        <div key={node.id} className="min-h-[60dvh] space-y-4">
          <Standing node={node} />
          <Actions goal={goal} node={node} forGoal={false} />
          <Sections goal={goal} node={node} />
        </div>
      </Dialog>
    )
  );
}
