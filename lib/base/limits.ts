const KB = 1024;
const MB = 1024 * KB;
const MINUTE = 60_000;

/** Every stated limit. docs/limits.md lists the same ones. */
export const limits = {
  requestBytes: 10 * MB,
  agentFileBytes: MB,
  promptBytes: 256 * KB,
  nestingDepth: 64,
  yamlTokens: 250_000,
  yamlAliasBytes: MB,
  tasksPerGoal: 2000,
  forksPerExperiment: 16,
  dependenciesPerList: 100_000,
  recoveriesPerSubtask: 3,
  steersPerPlan: 6,
  shortestPassword: 12,
  signInAttempts: 10,
  signInWindowMs: 10 * MINUTE,
  idempotencyKeyLength: 255,
  idempotencyMs: 24 * 60 * MINUTE,
  titleLength: 200,
  pageSize: 200,
  commentsPerReview: 500,
  toolResultChars: 30_000,
  toolFileBytes: 10 * MB,
  searchMs: 30_000,
  reviewDiffChars: 100_000,
  diffFileBytes: 5 * MB,
  commandMs: 10 * MINUTE,
  setupMs: 20 * MINUTE,
  gitNetworkMs: 10 * MINUTE,
  idleWorkspaces: 12,
  workspaceIdleMs: 60 * MINUTE,
  unusedSetups: 4,
  modelSilenceMs: 5 * MINUTE,
  providerWaitMs: 60 * MINUTE,
  compactionsPerRun: 3,
  concurrentRuns: 64,
  proofCalls: 1000,
  proofTextChars: 2000,
  schemaCheckMs: 2000,
} as const;

/** What applies when an agent or a goal states nothing. */
export const defaults = {
  maxTurns: 50,
  maxOutputTokens: 8192,
  runMs: 60 * MINUTE,
  goalCostUsd: 20,
  goalTokens: 10_000_000,
} as const;

export function formatBytes(bytes: number): string {
  return bytes >= MB ? `${Math.round(bytes / MB)} MB` : `${Math.round(bytes / KB)} KB`;
}
