import type { HarnessKind } from "@/lib/agents/harnesses/schema";
import type { Mission } from "@/lib/agents/mission";
import type { CallEffect } from "@/lib/base/call-effect";
import type { CommandResult } from "@/lib/platform/process/command";

export type ObservedCall = {
  tool: string;
  /** As the model sent it. */
  input: string;
  /** As the model was told it. */
  result: string;
  /** A denied call was not run, because the run does not have that tool. */
  status: "succeeded" | "failed" | "denied";
  effect?: CallEffect | undefined;
  durationMs: number;
  /** Whether an earlier run, whose conversation this one continues, made the call. */
  inherited: boolean;
};

/** What Reins itself saw of a finished run. Checks are judged on this, and the proof signs it. */
export type Observation = {
  runId: string;
  goalId: string | null;
  unitId: string | null;
  projectId: string | null;
  agentId: string;
  revision: string;
  provider: string;
  model: string;
  simulation: boolean;
  scripted: boolean;
  mission: Mission | undefined;
  input: string;
  /** How the agent's work ended, before any check. */
  ending: "completed" | "failed" | "cancelled";
  /** Null unless the work completed. */
  output: string | null;
  error: string | null;
  /** The mission's limit that stopped the run, if one did. */
  stoppedBy: "max_cost_usd" | "max_duration" | null;
  /** Whether a budget stopped the run, or kept it from starting. */
  outOfBudget?: boolean;
  calls: ObservedCall[];
  /** The result of each `command_succeeds` check, by its id. One that could not be run is absent. */
  commands: Map<string, CommandResult>;
  /** Set for an outside agent. Its `calls` are then only those that it told of, and its cost is unknown. */
  harness?: { kind: HarnessKind; reportedCostUsd: number | null } | undefined;
  modelCalls: number | null;
  /** Null if any model call reported no usage. */
  tokens: { input: number; output: number } | null;
  costUsd: number | null;
  /** Working time only. */
  durationMs: number;
  baseTree: string | null;
  finalTree: string | null;
  startedAt: Date;
  finishedAt: Date;
};
