import { isReinsError } from "@/lib/base/errors";
import { plural } from "@/lib/base/text";
import { db } from "@/lib/platform/db/connection";
import { jsonIn } from "@/lib/proofs/checks";
import { answerToolOf } from "@/lib/tools/toolset";
import type { Run } from "@/prisma/generated/client";
import { RunFailure } from "../../failures";
import type { Completion } from "../../finish-run";
import { ownSteps } from "../../history";
import { deliverNotes, waitingNotes } from "../../notes";
import type { StepContent, StepOf } from "../../schema";
import type { RunSession } from "../../session";
import { textOf } from "../../write-step";

export function isAgentsStep({ kind }: StepContent): boolean {
  return kind === "reply" || kind === "tool" || kind === "plan";
}

export function outsideReply(parts: StepOf<"reply">["parts"], turn: "open" | "ended"): StepOf<"reply"> {
  return { kind: "reply", parts, finish: "complete", usage: null, cost_usd: null, turn };
}

export function turnLimit({ definition }: RunSession): RunFailure {
  return new RunFailure("turn_limit", `The run reached its limit of ${plural(definition.max_turns, "turn")}.`);
}

export async function takeFeedback(session: RunSession): Promise<void> {
  const notes = await waitingNotes(db(), session.run);
  if (notes.length > 0) {
    await deliverNotes(session, notes);
  }
}

/** Starts the agent until its work has ended with no feedback after it. Each start is a turn, so this is bounded. */
export async function workOutside(session: RunSession, start: () => Promise<void>): Promise<Completion> {
  for (;;) {
    session.throwIfStopped();
    await takeFeedback(session);
    const steps = ownSteps(session.history);
    const last = steps.at(-1);
    if (last?.kind === "reply" && last.turn === "ended") {
      const said = steps.map((step) => (step.kind === "reply" ? textOf(step.parts).trim() : ""));
      const output = said.findLast((text) => text !== "") ?? "";
      return { output, submission: submissionIn(output, session.run) };
    }
    if (steps.filter((step) => step.kind === "session").length >= session.definition.max_turns) {
      throw turnLimit(session);
    }
    await start();
  }
}

/** Anything but the answer tool's own input counts as no plan or verdict at all. */
function submissionIn(output: string, { role }: Run): string | null {
  const tool = answerToolOf(role);
  if (!tool) {
    return null;
  }
  try {
    const answer = jsonIn(output);
    tool.prepare(answer);
    return JSON.stringify(answer);
  } catch (error) {
    if (!isReinsError(error)) {
      throw error;
    }
    return null;
  }
}
