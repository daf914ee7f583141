import type { Reader } from "@/lib/platform/db/connection";
import { findRows } from "@/lib/platform/db/rows";
import { fromJson } from "@/lib/platform/db/stored";
import type { Run, Step } from "@/prisma/generated/client";
import { type StepContent, stepContent } from "./schema";

export type PastStep = { content: StepContent; durationMs: number; inherited: boolean };

/** A run's own steps, after those of every run whose conversation it continues. */
export async function loadHistory(reader: Reader, run: Pick<Run, "id" | "parentStepId">): Promise<PastStep[]> {
  const stretches: Step[][] = [await findRows(reader, "Step", { runId: run.id }, { orderBy: "position" })];
  let { parentStepId } = run;
  while (parentStepId) {
    const last = await reader.step.findUniqueOrThrow({
      where: { id: parentStepId },
      select: { runId: true, position: true, run: { select: { parentStepId: true } } },
    });
    const where = { runId: last.runId, position: { lte: last.position } };
    stretches.unshift(await reader.step.findMany({ where, orderBy: { position: "asc" } }));
    parentStepId = last.run.parentStepId;
  }
  return stretches.flat().map((step) => ({
    content: fromJson(stepContent, step.content),
    durationMs: step.durationMs,
    inherited: step.runId !== run.id,
  }));
}

/** The runs whose conversation ends in this one's, oldest first. */
export async function lineageOf(reader: Reader, run: Run): Promise<[Run, ...Run[]]> {
  let lineage: [Run, ...Run[]] = [run];
  while (lineage[0].parentStepId) {
    const step = await reader.step.findUniqueOrThrow({ where: { id: lineage[0].parentStepId }, select: { run: true } });
    lineage = [step.run, ...lineage];
  }
  return lineage;
}

export function ownSteps(history: PastStep[]): StepContent[] {
  return history.filter((step) => !step.inherited).map((step) => step.content);
}
