import { newId } from "@/lib/base/ids";
import { oneLine } from "@/lib/base/text";
import type { ReplyPart } from "@/lib/models/messages";
import { insertRows } from "@/lib/platform/db/rows";
import type { Tx } from "@/lib/platform/db/transact";
import { append } from "@/lib/platform/events/log";
import { maskedJson } from "@/lib/platform/masking";
import type { Run } from "@/prisma/generated/client";
import type { PastStep } from "./history";
import { placeOf } from "./move-run";
import type { StepContent, StepOf } from "./schema";

const SUMMARY_CHARS = 280;

export function textOf(parts: ReplyPart[]): string {
  return parts.map((part) => (part.type === "text" ? part.text : "")).join("");
}

function summarisePlan({ entries }: StepOf<"plan">): string {
  const done = entries.filter(({ status }) => status === "completed").length;
  const current = entries.find(({ status }) => status === "in_progress");
  return `Plan: ${done} of ${entries.length} done.${current ? ` Now: ${current.content}` : ""}`;
}

function summarise(content: StepContent): string {
  switch (content.kind) {
    case "input":
      return content.origin === "task" ? "Received its task." : "Received feedback.";
    case "reply":
      return textOf(content.parts);
    case "tool":
      return content.subject;
    case "compaction":
      return "Shortened the conversation to fit the model's context.";
    case "session":
      return content.text;
    case "plan":
      return summarisePlan(content);
    case "failure":
      return content.message;
  }
}

/** Adds a step after `history`, and returns it as a later run will read it. */
export async function writeStep(
  tx: Tx,
  run: Run,
  history: PastStep[],
  given: StepContent,
  durationMs = 0,
): Promise<PastStep> {
  const id = newId("step");
  const stored = maskedJson(given);
  const content: StepContent = JSON.parse(stored);
  const position = history.filter((step) => !step.inherited).length + 1;
  await insertRows(tx, "Step", [
    { id, runId: run.id, position, content: stored, commit: run.headCommit, durationMs, createdAt: new Date() },
  ]);
  const summary = oneLine(summarise(content).slice(0, 4 * SUMMARY_CHARS));
  append(tx, placeOf(run), {
    type: "run.step",
    data: {
      run_id: run.id,
      step_id: id,
      kind: content.kind,
      tool: content.kind === "tool" ? content.name : null,
      summary: summary.length > SUMMARY_CHARS ? `${summary.slice(0, SUMMARY_CHARS).toWellFormed()}…` : summary,
      failed: content.kind === "failure" || (content.kind === "tool" && content.status !== "succeeded"),
    },
  });
  return { content, durationMs, inherited: false };
}
