import { type Definition, engineOf } from "@/lib/agents/definition";
import { loadRevision } from "@/lib/agents/revisions";
import { clip } from "@/lib/base/text";
import { ledgers, spendOn } from "@/lib/models/budget/ledgers";
import { forfeitReservations } from "@/lib/models/budget/settle-call";
import type { Tx } from "@/lib/platform/db/transact";
import type { Origin } from "@/lib/platform/events/log";
import { interrupt } from "@/lib/platform/jobs/interrupt";
import { maskSecrets } from "@/lib/platform/masking";
import type { CommandResult } from "@/lib/platform/process/command";
import { type Judgement, judge } from "@/lib/proofs/judge";
import type { Observation, ObservedCall } from "@/lib/proofs/observation";
import { recordProof } from "@/lib/proofs/record-proof";
import type { Run } from "@/prisma/generated/client";
import { announceEnd } from "./announce-end";
import { type FailureKind, type RunFailure, recoveryFrom } from "./failures";
import { loadHistory, ownSteps, type PastStep } from "./history";
import { moveRun } from "./move-run";
import { withdrawQuestions } from "./questions";
import { runStates } from "./states";
import { writeStep } from "./write-step";
import { closeWrite } from "./writes/close-write";

export type Completion = { output: string; submission: string | null };

export type Ending =
  | ({ kind: "completed"; commands: Map<string, CommandResult> } & Completion)
  | { kind: "failed"; failure: RunFailure }
  | { kind: "cancelled"; by?: Origin | undefined };

export type FinishedWork = { run: Run; definition: Definition; history: PastStep[] };

const SHOWN_CHECK_CHARS = 4000;

/** Ends a run and signs its proof together, so no finished run is ever without one. */
export async function finishRun(tx: Tx, work: FinishedWork, ending: Ending): Promise<Run> {
  const { run, history } = work;
  if (ending.kind !== "completed") {
    await forfeitReservations(tx, run.id);
    await closeWrite(tx, run, work.definition, history);
  }
  const observation = await observe(tx, work, ending);
  const judgement = judge(observation);
  const fault = faultOf(work.definition, ending, judgement);
  if (fault) {
    await writeStep(tx, run, history, { kind: "failure", message: fault.error });
  }
  const result = ending.kind === "completed" ? { output: ending.output, submission: ending.submission } : {};
  const change = { ...result, ...fault, workedMs: run.workedMs, finishedAt: observation.finishedAt };
  const finished = await moveRun(
    tx,
    run,
    judgement.outcome,
    change,
    ending.kind === "cancelled" ? ending.by : undefined,
  );
  await recordProof(tx, { ...observation, error: finished.error }, judgement);
  await announceEnd(tx, finished, judgement.verification);
  return finished;
}

export async function cancelRun(tx: Tx, run: Run, by?: Origin): Promise<Run> {
  runStates.check(run.status, "cancelled");
  await withdrawQuestions(tx, run.id);
  interrupt(tx, run.id);
  const { definition } = await loadRevision(tx, run.agentId, run.revision);
  return finishRun(tx, { run, definition, history: await loadHistory(tx, run) }, { kind: "cancelled", by });
}

export async function cancelIfOpen(tx: Tx, runId: string | null, by?: Origin): Promise<void> {
  const run = runId ? await tx.run.findUnique({ where: { id: runId } }) : null;
  if (run && !runStates.isFinal(run.status)) {
    await cancelRun(tx, run, by);
  }
}

function faultOf(
  { harness }: Definition,
  ending: Ending,
  { outcome, checks }: Judgement,
): { failure: FailureKind; error: string } | null {
  if (ending.kind === "failed") {
    const { kind, message } = ending.failure;
    const code = recoveryFrom[kind] === "restart" ? `child_executor_failed:${harness?.kind ?? "builtin"}: ` : "";
    return { failure: kind, error: maskSecrets(code + message) };
  }
  if (outcome !== "failed") {
    return null;
  }
  const lines = checks
    .filter((check) => check.status === "fail")
    .map((check) =>
      clip(`Check "${check.id}" failed. Expected: ${check.expected}. Found: ${check.actual}`, SHOWN_CHECK_CHARS),
    );
  return { failure: "checks", error: maskSecrets(lines.join("\n")) };
}

function observedCalls(history: PastStep[]): ObservedCall[] {
  return history.flatMap(({ content, durationMs, inherited }) =>
    content.kind === "tool"
      ? {
          tool: content.name,
          input: content.input,
          result: content.text,
          status: content.status,
          effect: content.effect,
          durationMs,
          inherited,
        }
      : [],
  );
}

export async function observe(
  tx: Tx,
  { run, definition, history }: FinishedWork,
  ending: Ending,
): Promise<Observation> {
  const { harness } = definition;
  const replies = ownSteps(history).filter((step) => step.kind === "reply");
  const usages = replies.flatMap((reply) => reply.usage ?? []);
  const spend = await spendOn(tx, ledgers.run(run.id));
  const tokens = {
    input: usages.reduce((sum, usage) => sum + usage.input_tokens, 0),
    output: usages.reduce((sum, usage) => sum + usage.output_tokens, 0),
  };
  const { id: runId, goalId, unitId, projectId, agentId, revision, simulation, scripted, input, baseTree } = run;
  return {
    ...{ runId, goalId, unitId, projectId, agentId, revision, simulation, scripted, input, baseTree },
    ...engineOf(definition),
    mission: definition.mission,
    ending: ending.kind,
    output: ending.kind === "completed" ? ending.output : null,
    error: ending.kind === "failed" ? ending.failure.message : null,
    stoppedBy: ending.kind === "failed" ? ending.failure.missionLimit : null,
    outOfBudget: ending.kind === "failed" && ["budget", "unpriced"].includes(ending.failure.kind),
    calls: observedCalls(history),
    commands: ending.kind === "completed" ? ending.commands : new Map(),
    harness: harness && { kind: harness.kind, reportedCostUsd: spend.countedUsd || null },
    modelCalls: harness ? null : replies.length,
    tokens: !harness && usages.length === replies.length ? tokens : null,
    costUsd: spend.usd,
    durationMs: run.workedMs,
    finalTree: run.headTree,
    startedAt: run.createdAt,
    finishedAt: new Date(),
  };
}
