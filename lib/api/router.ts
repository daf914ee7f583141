import { me, tokenOperations } from "@/lib/access/operations";
import { invitationOperations, peopleOperations } from "@/lib/access/people-operations";
import { harnessOperations } from "@/lib/agents/harnesses/operations";
import { agentOperations } from "@/lib/agents/operations";
import { fork, pick } from "@/lib/coordinator/forks/operations";
import { freezeControls } from "@/lib/coordinator/freeze/operations";
import { branchControls, conflictControls, landedControls } from "@/lib/coordinator/landing-operations";
import { goalControls, reviewControls, unitControls } from "@/lib/coordinator/operations";
import { workerOperations } from "@/lib/coordinator/worker-operations";
import { explorationOperations } from "@/lib/goals/exploration/operations";
import { treeOperations } from "@/lib/goals/exploration/tree-operations";
import { goalOperations, unitOperations } from "@/lib/goals/operations";
import { deviceOperations, notificationOperations } from "@/lib/inbox/notifications/operations";
import { inboxOperations, liveOperations } from "@/lib/inbox/operations";
import { auditOperations, insightOperations } from "@/lib/insights/operations";
import { providerOperations } from "@/lib/models/operations";
import { instanceOperations } from "@/lib/projects/instance-operations";
import { projectOperations } from "@/lib/projects/operations";
import { proofOperations } from "@/lib/proofs/operations";
import { branchOperations } from "@/lib/proposals/branch-operations";
import { conflictOperations } from "@/lib/proposals/conflicts/operations";
import { projectDiffOperations, proposalDiffOperations } from "@/lib/proposals/diffs/operations";
import { proposalOperations } from "@/lib/proposals/operations";
import { backtestOperations } from "@/lib/releases/backtests/operations";
import { releaseOperations } from "@/lib/releases/operations";
import { regressionOperations } from "@/lib/releases/regressions/operations";
import { standingOperations } from "@/lib/releases/standing-operations";
import { questionOperations, runOperations } from "@/lib/runs/operations";
import { writeOperations } from "@/lib/runs/writes/operations";
import { sampleOperations } from "@/lib/sample/operations";
import { mcpServerOperations, mcpToolOperations } from "@/lib/tools/mcp/operations";
import { changeOperations, resourceOperations } from "@/lib/undo/operations";
import { webhookOperations } from "@/lib/webhooks/operations";

/** Every operation. REST, OpenAPI and RPC all derive from this one table. */
export const router = {
  me,
  people: peopleOperations,
  invitations: invitationOperations,
  tokens: tokenOperations,
  instance: instanceOperations,
  providers: providerOperations,
  projects: { ...projectOperations, ...projectDiffOperations },
  agents: { ...agentOperations, ...standingOperations, ...freezeControls },
  harnesses: harnessOperations,
  releases: releaseOperations,
  regressionChecks: regressionOperations,
  backtests: backtestOperations,
  runs: runOperations,
  questions: questionOperations,
  proofs: proofOperations,
  proposals: { ...proposalOperations, ...proposalDiffOperations, ...reviewControls, ...landedControls },
  branches: { ...branchOperations, ...branchControls },
  conflicts: { ...conflictOperations, ...conflictControls },
  goals: { ...goalOperations, ...treeOperations, ...goalControls, pickWinner: pick },
  units: { ...unitOperations, ...unitControls, fork },
  exploration: explorationOperations,
  resources: resourceOperations,
  changes: changeOperations,
  mcpServers: mcpServerOperations,
  mcpTools: mcpToolOperations,
  mcpWrites: writeOperations,
  workers: workerOperations,
  webhooks: webhookOperations,
  inbox: inboxOperations,
  devices: deviceOperations,
  notifications: notificationOperations,
  live: liveOperations,
  audit: auditOperations,
  insights: insightOperations,
  sample: sampleOperations,
};

export type Router = typeof router;
