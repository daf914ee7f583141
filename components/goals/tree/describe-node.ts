import { CircleCheck, GitMergeConflict, Megaphone, Trophy } from "lucide-react";
import { stageOf } from "@/components/reviews/stage";
import { type Look, statuses } from "@/components/ui/statuses";
import { shortCommit } from "@/lib/base/hashes";
import { oneLine, plural } from "@/lib/base/text";
import { GIST_CHARS, type TreeProposal } from "@/lib/goals/exploration/tree-schema";
import type { UnitView } from "@/lib/goals/schema";
import { withoutMarks } from "../plain-text";
import { decisions, sources } from "../steering-labels";
import { isWholeGoal, type TreeNode } from "./nodes";

/** `sort` is the kind of thing that it is, and `gist` what came of it or else where it stands. */
export type Words = { sort: string; title: string; gist: string };

const FORK_SORTS: Record<NonNullable<UnitView["fork_reason"]>, string> = {
  reconcile: "Reconciliation",
  experiment: "Fork",
  redirect: "Redirect",
  replay: "Replay fork",
  counterfactual: "Counterfactual",
};

const PICKED: Look = { icon: Trophy, tone: "ok", label: "Winner", explanation: "A person chose it over its rivals." };

const DECIDED: Look = { icon: CircleCheck, tone: "ok", label: "Decided", explanation: "One of its forks was picked." };

const UNPICKED: Look = {
  ...statuses.proposal.pending,
  label: "Awaits a pick",
  explanation: "It lands if it is picked.",
};

function lookOfUnit({ unit: { kind, status, waits_for }, need }: TreeNode): Look {
  if (kind === "experiment" && status === "superseded") {
    return DECIDED;
  }
  const isHeld = status === "running" && need !== null;
  return isHeld && (kind === "experiment" || waits_for === "person") ? statuses.goal.waiting : statuses.unit[status];
}

function lookOfProposal(proposal: TreeProposal, { rival_of }: UnitView): Look {
  const stage = stageOf(proposal);
  if (stage === "needs_review" && rival_of !== null) {
    return UNPICKED;
  }
  if (stage === "applied" && proposal.branch === "candidate") {
    return statuses.proposal.on_candidate;
  }
  return statuses.proposal[stage === "held" || stage === "agent_review" ? stage : proposal.status];
}

export function lookOf(node: TreeNode): Look {
  switch (node.kind) {
    case "unit":
      return lookOfUnit(node);
    case "proposal":
      return lookOfProposal(node.proposal, node.unit);
    case "conflict":
      return { ...statuses.conflict[node.conflict.status], icon: GitMergeConflict };
    case "steering":
      return { ...decisions[node.decision.decision], icon: Megaphone, explanation: "What Reins did about feedback." };
    case "pick":
      return PICKED;
  }
}

function sortOf(unit: UnitView): string {
  if (unit.forked_from !== null) {
    return FORK_SORTS[unit.fork_reason ?? "reconcile"];
  }
  if (unit.kind === "experiment") {
    return "Experiment";
  }
  if (unit.kind !== "task" && unit.agent_id !== null) {
    return "Plan";
  }
  return isWholeGoal(unit) ? "Goal" : "Task";
}

function inBrief(text: string): string {
  return oneLine(withoutMarks(text.slice(0, GIST_CHARS)));
}

function gistOf({ unit, children }: TreeNode): string | null {
  const { kind, status, output, reason, constraint, fork_reason } = unit;
  const tasks = children.filter((child) => child.kind === "unit" && child.unit.parent_id === unit.id);
  if (kind === "team" && tasks.length > 0) {
    return (status !== "done" && reason) || plural(tasks.length, "task");
  }
  // A redirect has its original's title, so only its constraint tells the two apart.
  const own = fork_reason === "redirect" ? constraint : null;
  return own ?? (((status === "done" || status === "in_review") && output) || reason);
}

export function wordsOf(node: TreeNode): Words {
  const { label } = lookOf(node);
  switch (node.kind) {
    case "unit":
      return { sort: sortOf(node.unit), title: node.unit.title, gist: inBrief(gistOf(node) || label) };
    case "proposal": {
      const { status, commit, file_count, approved_by } = node.proposal;
      const isApproved = status === "approved" || status === "applied";
      const detail = (isApproved && approved_by) || plural(file_count, "file");
      const gist = node.need === label ? detail : `${label} · ${detail}`;
      return { sort: "Proposal", title: `Proposal ${shortCommit(commit)}`, gist };
    }
    case "conflict":
      return { sort: "Conflict", title: "Conflict", gist: [label, node.conflict.taken_by].filter(Boolean).join(" · ") };
    case "steering": {
      const { source, feedback } = node.decision;
      return { sort: "Steering decision", title: label, gist: `${sources[source]}: ${inBrief(feedback)}` };
    }
    case "pick":
      return { sort: "Decision", title: label, gist: `Picked by ${node.unit.picked_by}` };
  }
}

/** The model says more than the agent about a fork that changes only that. */
export function workerOf({ llm, agent_id }: UnitView): string | null {
  return llm?.model ?? agent_id;
}

/** Whether each word of `search` is somewhere in what a node shows, or in its ids. */
export function matches(node: TreeNode, search: string): boolean {
  const own = node.kind === "unit" ? [node.unit.key, node.unit.agent_id, workerOf(node.unit)] : [];
  const text = [...Object.values(wordsOf(node)), lookOf(node).label, node.need, ...own].join(" ").toLowerCase();
  const words = search.toLowerCase().split(/\s+/);
  return words.every((word) => text.includes(word) || word === node.id);
}
