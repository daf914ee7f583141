import { llmOf } from "@/lib/agents/definition";
import { spellDuration } from "@/lib/base/durations";
import { limits } from "@/lib/base/limits";
import { holdProvider } from "@/lib/models/provider-wait";
import { type Tx, transact } from "@/lib/platform/db/transact";
import { enqueue } from "@/lib/platform/jobs/enqueue";
import { RunFailure } from "./failures";
import { executeRunJob, type ProviderWait } from "./jobs";
import { moveRun, requeueRun, tellCoordinator, updateRun } from "./move-run";
import { hasOpenQuestion, storeQuestion, type Unanswered } from "./questions";
import type { RunSession } from "./session";

/** Thrown to make a run wait for its provider: until a wait that is under way ends, or after a refusal of its own. */
export class ProviderBusy extends Error {
  constructor(readonly wait: { until: Date } | { retryAfterMs: number | null }) {
    super("The provider is rate limited or overloaded.");
  }
}

export function waitForPerson(session: RunSession, { asking, message }: Unanswered): Promise<void> {
  return transact(async (tx) => {
    const run = await moveRun(tx, session.run, "waiting", { waitingOn: message, workedMs: session.clock.workedMs });
    await storeQuestion(tx, asking, { runId: run.id, goalId: run.goalId, unitId: run.unitId });
    tellCoordinator(tx, run);
  });
}

/** Returns a failure instead when the run has waited for too long. */
export async function waitForProvider(
  session: RunSession,
  busy: ProviderBusy,
  earlier: ProviderWait | undefined,
): Promise<RunFailure | null> {
  const { provider } = llmOf(session.definition);
  const replies = session.history.filter((step) => step.content.kind === "reply").length;
  const { since, count } = earlier?.replies === replies ? earlier : { since: Date.now(), count: 0 };
  if (Date.now() - since > limits.providerWaitMs) {
    return new RunFailure(
      "provider_busy",
      `The provider "${provider}" stayed busy for ${spellDuration(limits.providerWaitMs)}.`,
    );
  }
  await transact(async (tx) => {
    const runAt =
      "until" in busy.wait ? busy.wait.until : await holdProvider(tx, provider, busy.wait.retryAfterMs, count);
    const waitingOn = `The provider "${provider}" is rate limited or overloaded. Its runs resume together.`;
    const { id, version } = await moveRun(tx, session.run, "waiting", { waitingOn, workedMs: session.clock.workedMs });
    enqueue(
      tx,
      executeRunJob,
      { runId: id, wait: { version, replies, since, count: count + 1 } },
      { runAt, queue: id },
    );
  });
  return null;
}

export function waitForResume(session: RunSession): Promise<void> {
  return transact(async (tx) => {
    const run = await moveRun(tx, session.run, "waiting", { waitingOn: "Paused.", workedMs: session.clock.workedMs });
    if (!run.paused) {
      await requeueRun(tx, run);
    }
  });
}

export async function handBack(session: RunSession): Promise<void> {
  await transact(async (tx) => requeueRun(tx, await updateRun(tx, session.run, { workedMs: session.clock.workedMs })));
}

/** Leaves the version alone, so that the executor keeps its lease and finishes the step that it is in. */
export async function setPaused(tx: Tx, runId: string, paused: boolean): Promise<void> {
  const run = await tx.run.update({ where: { id: runId }, data: { paused } });
  if (!paused && run.status === "waiting" && !(await hasOpenQuestion(tx, runId))) {
    await requeueRun(tx, run);
  }
}
