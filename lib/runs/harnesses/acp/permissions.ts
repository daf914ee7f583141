import { setTimeout as sleep } from "node:timers/promises";
import type { PermissionOption, RequestPermissionResponse } from "@agentclientprotocol/sdk";
import { limits } from "@/lib/base/limits";
import { db } from "@/lib/platform/db/connection";
import { transact } from "@/lib/platform/db/transact";
import { sha256 } from "@/lib/platform/secrets";
import type { Question } from "@/prisma/generated/client";
import { draining } from "../../draining";
import { ownSteps } from "../../history";
import { LeaseLost, moveRun } from "../../move-run";
import { type Asking, answerTo, Unanswered } from "../../questions";
import type { RunSession } from "../../session";
import { waitForPerson } from "../../suspend-run";
import { type Call, policyFor, toolNameOf } from "./calls";

export const POLL_MS = 250;

/** Why the call may not be made, or null if it may. */
export async function refusalOf(session: RunSession, call: Call, signal: AbortSignal): Promise<string | null> {
  const { definition, run, history } = session;
  const policy = policyFor(definition, call.kind);
  if (policy !== "ask") {
    return policy === "allow" ? null : "This agent's definition does not give it this tool.";
  }
  if (run.simulation) {
    return "This is a simulation, so nobody was asked.";
  }
  // A permission is for one call, and a refusal for the whole run. Either is found again after a restart.
  const made = ownSteps(history).filter(
    (step) =>
      step.kind === "tool" && step.status !== "denied" && step.subject === call.subject && step.input === call.input,
  );
  const { allow, answer } = await answerWhileHeld(session, signal, {
    askerId: run.id,
    key: `call:${sha256(JSON.stringify([call.kind, call.subject, call.input]))}:${made.length}`,
    kind: "permission",
    text: call.subject || call.kind,
    about: { type: "tool_call", tool: toolNameOf(definition, call), input: call.input, caution: null },
  });
  return allow ? null : `A person refused it. ${answer ?? ""}`.trim();
}

/**
 * The question is stored and the run waits, as any run does. But the agent is kept running for a while, so that an
 * early answer finds it in the middle of its turn. A later one starts it again.
 */
async function answerWhileHeld(session: RunSession, signal: AbortSignal, asking: Asking): Promise<Question> {
  try {
    return await answerTo(asking);
  } catch (error) {
    if (!(error instanceof Unanswered)) {
      throw error;
    }
    await session.clock.without(async () => {
      await waitForPerson(session, error);
      await retake(session, AbortSignal.any([signal, AbortSignal.timeout(limits.permissionHoldMs)]));
    });
    return answerTo(asking);
  }
}

/** The answer queues the run again. Its job waits behind this one, and finds nothing left to do. */
async function retake(session: RunSession, signal: AbortSignal): Promise<void> {
  while (!signal.aborted && !draining.now) {
    const queued = await db().run.findFirst({ where: { id: session.run.id, status: "queued" } });
    if (queued) {
      session.run = await transact((tx) => moveRun(tx, queued, "running"));
      return;
    }
    await sleep(POLL_MS);
  }
  throw new LeaseLost(`Run ${session.run.id} waits for a person.`);
}

/** Never "always", which the agent would take as leave to stop asking. */
export function choose(options: PermissionOption[], kind: "allow_once" | "reject_once"): RequestPermissionResponse {
  const option = options.find((one) => one.kind === kind);
  return { outcome: option ? { outcome: "selected", optionId: option.optionId } : { outcome: "cancelled" } };
}
