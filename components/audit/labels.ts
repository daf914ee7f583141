import type { ActionKind, Via } from "@/lib/insights/audit/schema";

export const viaLabels: Record<Via, string> = { web: "Web", api: "API", cli: "CLI", mcp: "MCP" };

export const kindLabels: Record<ActionKind, string> = {
  "access.changed": "Sign-ins and roles",
  "record.changed": "Agents and settings",
  "goal.created": "New goals",
  "goal.edited": "Edits to goals",
  "goal.status": "Goals' statuses",
  "unit.status": "Tasks' statuses",
  "unit.forked": "Forks",
  "plan.accepted": "Plans",
  "winner.picked": "Winners",
  "steering.received": "Steering received",
  "steering.decided": "Steering decisions",
  "question.answered": "Answers and permissions",
  "run.status": "Runs",
  "write.status": "Uncertain writes",
  "proof.attested": "Attestations",
  "proposal.assigned": "Assigned reviews",
  "proposal.reviewed": "Reviews",
  "proposal.status": "Proposals' statuses",
  "conflict.status": "Conflicts",
  "release.changed": "Releases",
  "agent.frozen": "Freezes",
  "change.status": "Outside changes",
  "operation.called": "Other actions",
};
