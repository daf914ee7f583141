import { stageOf } from "@/components/reviews/stage";
import { found } from "@/lib/base/errors";
import type { TreeDecision, TreeProposal } from "@/lib/goals/exploration/tree-schema";
import type { UnitView } from "@/lib/goals/schema";
import type { Records } from "./records";

type Subject =
  | { kind: "unit" }
  | { kind: "proposal"; proposal: TreeProposal }
  | { kind: "conflict"; proposal: TreeProposal; conflict: NonNullable<TreeProposal["conflict"]> }
  | { kind: "steering"; decision: TreeDecision }
  | { kind: "pick" };

export type TreeNode = Subject & {
  id: string;
  /** The unit that it is, or that it happened to. */
  unit: UnitView;
  /** What a person is to do here, if anything. */
  need: string | null;
  parent: TreeNode | null;
  children: TreeNode[];
};

export type Tree = { top: TreeNode; byId: ReadonlyMap<string, TreeNode> };

const PROPOSAL_NEEDS: Partial<Record<ReturnType<typeof stageOf>, string>> = {
  needs_review: "Needs review",
  countdown: "Counting down",
  held: "Held up",
};

/** The unit that a goal began as. A fork of it can take its place as the root, but not at the top of the tree. */
export function isWholeGoal({ parent_id, forked_from }: UnitView): boolean {
  return parent_id === null && forked_from === null;
}

/** Each decision is marked once, so a unit leaves the mark to its proposal or its conflict. */
function needOf(unit: UnitView, proposal: TreeProposal | undefined): string | null {
  switch (unit.status) {
    case "paused":
      return unit.waits_for === "unfreeze" ? "Agent frozen" : "Paused";
    case "blocked":
      return proposal?.conflict?.status === "open" ? null : "Blocked";
    case "in_review":
      return unit.kind === "plan" ? "Review the plan" : null;
    case "pending":
      return unit.waits_for === "person" ? "Needs a start" : null;
    case "running":
      return unit.waits_for === "person" ? "Needs an answer" : null;
    default:
      return null;
  }
}

function nodeOf(id: string, unit: UnitView, subject: Subject, need: string | null = null): TreeNode {
  return { ...subject, id, unit, need, parent: null, children: [] };
}

function adopt(parent: TreeNode, child: TreeNode): void {
  child.parent = parent;
  parent.children.push(child);
}

/** After its prefix, an id sorts by when it was made. */
function byAge(one: { id: string }, other: { id: string }): number {
  const ageOf = ({ id }: { id: string }): string => id.slice(id.indexOf("_"));
  return ageOf(one) < ageOf(other) ? -1 : 1;
}

function nodesOfProposal(unit: UnitView, proposal: TreeProposal): TreeNode[] {
  const { id, conflict } = proposal;
  const need = unit.rival_of === null ? PROPOSAL_NEEDS[stageOf(proposal)] : null;
  const own = nodeOf(id, unit, { kind: "proposal", proposal }, need);
  if (conflict === null) {
    return [own];
  }
  const way = conflict.status === "open" ? "Needs a way forward" : null;
  return [own, nodeOf(conflict.id, unit, { kind: "conflict", proposal, conflict }, way)];
}

/** All that has happened to units, oldest first. */
function happenings({ units, proposals, decisions }: Omit<Records, "goal" | "seq">, top: UnitView): TreeNode[] {
  const dated = [...proposals.values(), ...decisions.values()].sort(byAge).flatMap((record) => {
    const unit = record.unit_id === null ? top : units.get(record.unit_id);
    if (unit === undefined) {
      return [];
    }
    return "commit" in record
      ? nodesOfProposal(unit, record)
      : nodeOf(record.id, unit, { kind: "steering", decision: record });
  });
  const unplaced = new Set([...units.values()].filter((unit) => unit.picked_by !== null));
  const pickOf = (unit: UnitView): TreeNode => nodeOf(`pick-${unit.id}`, unit, { kind: "pick" });
  // A pick is an approval, so it follows the winner's first approved proposal, if it has one.
  const placed = dated.flatMap((node) =>
    node.kind === "proposal" && node.proposal.approved_by !== null && unplaced.delete(node.unit)
      ? [node, pickOf(node.unit)]
      : node,
  );
  return [...placed, ...[...unplaced].map(pickOf)];
}

/**
 * A unit's tasks and forks branch from it. What happens to it makes one chain, which comes after its tasks and before
 * its forks. A reconciliation branches from the conflict that it settles.
 */
export function growTree(records: Omit<Records, "goal" | "seq">): Tree {
  const units = [...records.units.values()].sort(byAge);
  const contested = new Set(units.filter(({ status }) => status === "in_review").map((unit) => unit.rival_of));
  const byId = new Map<string, TreeNode>();
  for (const unit of units) {
    const own = needOf(unit, records.proposals.get(unit.proposal_id ?? ""));
    byId.set(
      unit.id,
      nodeOf(unit.id, unit, { kind: "unit" }, own ?? (contested.has(unit.id) ? "Pick a winner" : null)),
    );
  }
  const unitNodes = [...byId.values()];
  const top = found(unitNodes[0], "unit", "root");
  const nodeFor = (id: string | null): TreeNode => byId.get(id ?? "") ?? top;

  for (const node of unitNodes.filter((one) => one !== top && one.unit.forked_from === null)) {
    adopt(nodeFor(node.unit.parent_id), node);
  }
  const latest = new Map<string, TreeNode>();
  const conflicts = new Map<string | null, TreeNode>();
  for (const node of happenings(records, top.unit)) {
    adopt(latest.get(node.unit.id) ?? nodeFor(node.unit.id), node);
    byId.set(node.id, node);
    latest.set(node.unit.id, node);
    if (node.kind === "conflict") {
      conflicts.set(node.unit.id, node);
    }
  }
  for (const node of unitNodes.filter(({ unit }) => unit.forked_from !== null)) {
    const { forked_from, fork_reason } = node.unit;
    const conflict = (fork_reason ?? "reconcile") === "reconcile" ? conflicts.get(forked_from) : undefined;
    adopt(conflict ?? nodeFor(forked_from), node);
  }
  return { top, byId };
}

export function isFork(node: TreeNode): boolean {
  return node.kind === "unit" && node.unit.forked_from !== null;
}

const NONE: ReadonlySet<string> = new Set();

/** `from` and all under it, each node before its children. It loops, since a chain can be deeper than the stack. */
export function walk(from: TreeNode, collapsed = NONE): TreeNode[] {
  const order: TreeNode[] = [];
  const ahead = [from];
  for (let node = ahead.pop(); node; node = ahead.pop()) {
    order.push(node);
    ahead.push(...(collapsed.has(node.id) ? [] : node.children.toReversed()));
  }
  return order;
}

export function unitsUnder(from: TreeNode): UnitView[] {
  return walk(from).flatMap(({ kind, unit }) => (kind === "unit" ? unit : []));
}

/** Nearest first. */
export function ancestorsOf(node: TreeNode): TreeNode[] {
  const ancestors: TreeNode[] = [];
  for (let above = node.parent; above; above = above.parent) {
    ancestors.push(above);
  }
  return ancestors;
}
