import { GitMergeConflict, Megaphone, Trophy } from "lucide-react";
import { stageOf } from "@/components/reviews/stage";
import { type Look, statuses } from "@/components/ui/statuses";
import { oneLine, plural } from "@/lib/base/text";
import { GIST_CHARS, type TreeProposal } from "@/lib/goals/exploration/tree-schema";
import type { UnitView } from "@/lib/goals/schema";
import { withoutMarks } from "../plain-text";
import { shortCommit } from "../standing";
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

function lookOfUnit({ status, waits_for }: UnitView): Look {
  return status === "running" && waits_for === "person" ? statuses.run.waiting : statuses.unit[status];
}

function lookOfProposal(proposal: TreeProposal): Look {
  const stage = stageOf(proposal);
  if (stage === "applied" && proposal.branch === "candidate") {
    return statuses.proposal.on_candidate;
  }
  return statuses.proposal[stage === "held" || stage === "agent_review" ? stage : proposal.status];
}

export function lookOf(node: TreeNode): Look {
  switch (node.kind) {
    case "unit":
      return lookOfUnit(node.unit);
    case "proposal":
      return lookOfProposal(node.proposal);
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

export function wordsOf(node: TreeNode): Words {
  const { label } = lookOf(node);
  switch (node.kind) {
    case "unit": {
      const { title, status, output, constraint, reason } = node.unit;
      const gist = (status === "done" && output) || constraint || reason || label;
      return { sort: sortOf(node.unit), title, gist: inBrief(gist) };
    }
    case "proposal": {
      const { commit, file_count, approved_by } = node.proposal;
      const gist = `${label} · ${approved_by ?? plural(file_count, "file")}`;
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
