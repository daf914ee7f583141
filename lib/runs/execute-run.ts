import { loadRevision } from "@/lib/agents/revisions";
import { isReinsError, messageOf } from "@/lib/base/errors";
import { forfeitReservations } from "@/lib/models/budget/settle-call";
import { db } from "@/lib/platform/db/connection";
import { isOutage } from "@/lib/platform/db/outage";
import { findRow } from "@/lib/platform/db/rows";
import { transact } from "@/lib/platform/db/transact";
import { treeOf } from "@/lib/platform/git/objects";
import { interruptible } from "@/lib/platform/jobs/interrupt";
import { log } from "@/lib/platform/log";
import type { CommandResult } from "@/lib/platform/process/command";
import { loadProject } from "@/lib/projects/project";
import { storeOf } from "@/lib/projects/store";
import type { Run } from "@/prisma/generated/client";
import { runChecks } from "./commands";
import { HandedBack } from "./draining";
import { RunFailure } from "./failures";
import { type Completion, type Ending, finishRun } from "./finish-run";
import { runAcp } from "./harnesses/acp/run-acp";
import { runBuiltIn } from "./harnesses/builtin/loop";
import { runProgram } from "./harnesses/command/run-program";
import { loadHistory } from "./history";
import type { ProviderWait } from "./jobs";
import { LeaseLost, moveRun } from "./move-run";
import { waitingNotes } from "./notes";
import { Unanswered } from "./questions";
import { fetchRunFiles } from "./remote/exchange-files";
import { Paused, RunSession, type SessionStart } from "./session";
import { handBack, ProviderBusy, waitForPerson, waitForProvider, waitForResume } from "./suspend-run";
import { writeStep } from "./write-step";

/*
 * A run is a list of steps, each committed before the next begins. An executor claims the run, reads the steps and
 * does whatever comes next, so starting, resuming after a wait and recovering from a crash are all the same thing.
 */

export type Execution = { runId: string; wait?: ProviderWait | undefined };

type Claim = Pick<SessionStart, "run" | "history">;

export function executeRun({ runId, wait }: Execution, stop: AbortSignal): Promise<void> {
  return interruptible(runId, stop, async (interrupted) => {
    try {
      const claimed = await claim(runId, wait, interrupted);
      if (claimed) {
        await seeThrough(await openSession(claimed, interrupted), wait);
      }
    } catch (error) {
      if (!(error instanceof LeaseLost)) {
        throw error;
      }
    }
  });
}

async function claim(runId: string, wait: ProviderWait | undefined, signal: AbortSignal): Promise<Claim | null> {
  const run = await findRow(db(), "Run", { id: runId });
  const isDue = run?.status === "queued" || run?.status === "running" || run?.version === wait?.version;
  if (!run || !isDue) {
    return null;
  }
  await fetchRunFiles(run, signal);
  const baseTree = run.baseTree ?? (await treeAt(run, run.baseCommit));
  const headTree = run.headTree ?? (run.headCommit === run.baseCommit ? baseTree : await treeAt(run, run.headCommit));
  return transact(async (tx) => {
    const history = await loadHistory(tx, run);
    if (run.status === "running") {
      await forfeitReservations(tx, runId);
    }
    const claimed = await moveRun(tx, run, "running", { baseTree, headTree });
    if (!history.some((step) => step.content.kind === "input")) {
      history.push(await writeStep(tx, claimed, history, { kind: "input", origin: "task", text: run.input }));
    }
    return { run: claimed, history };
  });
}

async function treeAt({ projectId }: Run, commit: string | null): Promise<string | null> {
  return projectId && commit ? treeOf(storeOf(projectId), commit) : null;
}

async function openSession({ run, history }: Claim, interrupted: AbortSignal): Promise<RunSession> {
  const { definition } = await loadRevision(db(), run.agentId, run.revision);
  const project = run.projectId ? await loadProject(db(), run.projectId) : null;
  return new RunSession({ run, definition, project, history, interrupted });
}

async function seeThrough(session: RunSession, wait: ProviderWait | undefined): Promise<void> {
  try {
    let finished = false;
    while (!finished) {
      finished = await finish(session, await work(session));
    }
  } catch (error) {
    await stopShort(session, error, wait);
  }
}

async function stopShort(session: RunSession, error: unknown, wait: ProviderWait | undefined): Promise<void> {
  session.release({ keep: error instanceof Unanswered || error instanceof ProviderBusy || error instanceof Paused });
  session.interrupted.throwIfAborted();
  if (error instanceof LeaseLost || isOutage(error)) {
    throw error;
  }
  if (error instanceof HandedBack) {
    return handBack(session);
  }
  if (error instanceof Unanswered) {
    return waitForPerson(session, error);
  }
  if (error instanceof Paused) {
    return waitForResume(session);
  }
  const failure = error instanceof ProviderBusy ? await waitForProvider(session, error, wait) : asFailure(error);
  if (failure) {
    await finish(session, { kind: "failed", failure });
  }
}

async function work(session: RunSession): Promise<Ending> {
  session.clock.start();
  const completion = await runHarness(session);
  session.release({ keep: session.run.role === "worker" && session.run.unitId !== null });
  return { kind: "completed", ...completion, commands: await runMissionCommands(session) };
}

function runHarness(session: RunSession): Promise<Completion> {
  const { harness } = session.definition;
  if (!harness) {
    return runBuiltIn(session);
  }
  return harness.kind === "acp" ? runAcp(session, harness) : runProgram(session, harness);
}

/** Returns false, and leaves the run open, if feedback arrived while it was completing. */
function finish(session: RunSession, ending: Ending): Promise<boolean> {
  return transact(async (tx) => {
    const { definition, history, clock } = session;
    const run = { ...session.run, workedMs: clock.workedMs };
    if (ending.kind === "completed" && (await waitingNotes(tx, run)).length > 0) {
      return false;
    }
    await finishRun(tx, { run, definition, history }, ending);
    return true;
  });
}

async function runMissionCommands(session: RunSession): Promise<Map<string, CommandResult>> {
  const checks = (session.definition.mission?.acceptance ?? []).filter((check) => check.type === "command_succeeds");
  const { headCommit } = session.run;
  if (headCommit === null) {
    return new Map();
  }
  try {
    const results = await runChecks(session.commander(session.interrupted), headCommit, checks);
    return new Map(results.map(({ check, result }) => [check.id, result]));
  } catch (error) {
    if (isReinsError(error) && error.code === "forbidden") {
      return new Map();
    }
    throw isReinsError(error)
      ? new RunFailure("checks", `The final files could not be set up. ${error.message}`)
      : error;
  }
}

function asFailure(error: unknown): RunFailure {
  if (error instanceof RunFailure) {
    return error;
  }
  if (!isReinsError(error)) {
    log().error({ err: error }, "A run's executor failed.");
  }
  return new RunFailure("internal", messageOf(error));
}
