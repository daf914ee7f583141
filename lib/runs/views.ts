import { ledgers, spendOf } from "@/lib/models/budget/ledgers";
import { db } from "@/lib/platform/db/connection";
import { fromJson } from "@/lib/platform/db/stored";
import type { Question, Run, Step } from "@/prisma/generated/client";
import { failureKind } from "./failures";
import { aboutOf } from "./questions";
import { type QuestionView, type RunView, type StepView, stepContent } from "./schema";

/** Reads the runs' costs in one go, and returns the function that shows each of them. */
export async function runViewer(runs: Run[]): Promise<(run: Run) => RunView> {
  const spends = await spendOf(
    db(),
    runs.map((run) => ledgers.run(run.id)),
  );
  return (run) => {
    const spend = spends.get(ledgers.run(run.id));
    return {
      id: run.id,
      status: run.status,
      role: run.role,
      agent_id: run.agentId,
      revision: run.revision,
      project_id: run.projectId,
      goal_id: run.goalId,
      unit_id: run.unitId,
      simulation: run.simulation,
      scripted: run.scripted,
      input: run.input,
      output: run.output,
      error: run.error,
      failure: failureKind.nullable().parse(run.failure),
      waiting_on: run.waitingOn,
      base_commit: run.baseCommit,
      head_commit: run.headCommit,
      changed_files: run.headTree !== run.baseTree,
      cost_usd: spend ? spend.usd : 0,
      tokens: spend?.tokens ?? 0,
      duration_ms: run.workedMs,
      created_at: run.createdAt.toISOString(),
      finished_at: run.finishedAt?.toISOString() ?? null,
    };
  };
}

export async function showRun(run: Run): Promise<RunView> {
  return (await runViewer([run]))(run);
}

export function showStep(step: Step): StepView {
  return {
    id: step.id,
    position: step.position,
    content: fromJson(stepContent, step.content),
    commit: step.commit,
    duration_ms: step.durationMs,
    finished_at: step.createdAt.toISOString(),
  };
}

export function showQuestion(question: Question): QuestionView {
  const { id, kind, status, text, answer, allow } = question;
  const owner = { run_id: question.runId, goal_id: question.goalId, unit_id: question.unitId };
  return {
    id,
    kind,
    status,
    text,
    about: aboutOf(question),
    answer,
    allow,
    ...owner,
    created_at: question.createdAt.toISOString(),
  };
}
