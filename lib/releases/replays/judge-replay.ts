import { loadRevision } from "@/lib/agents/revisions";
import { isReinsError } from "@/lib/base/errors";
import { db } from "@/lib/platform/db/connection";
import { fromJson } from "@/lib/platform/db/stored";
import { type Tx, transact } from "@/lib/platform/db/transact";
import { append, INSTANCE } from "@/lib/platform/events/log";
import type { CommandResult } from "@/lib/platform/process/command";
import { loadProject } from "@/lib/projects/project";
import { excerpt } from "@/lib/proofs/excerpt";
import { getProof } from "@/lib/proofs/read-proofs";
import type { JudgedCheck } from "@/lib/proofs/schema";
import { signVerdict } from "@/lib/proofs/sign-verdict";
import { runChecks } from "@/lib/runs/commands";
import { observe } from "@/lib/runs/finish-run";
import { loadHistory } from "@/lib/runs/history";
import { loadRun } from "@/lib/runs/single-runs";
import type { Replay, Run } from "@/prisma/generated/client";
import { columnsOf } from "./replay";
import { type Ruling, ruleOnCompleted, ruleOnStopped, rulingFrom } from "./rulings";
import { type Expectation, expectation } from "./schema";

type Commands = { commands: Map<string, CommandResult>; obstacle: string | null };

/** Holds a run that has ended to the replay's expectation, whatever its own mission made of it. */
export async function judgeReplay(replay: Replay, stop: AbortSignal): Promise<void> {
  if (replay.verdict !== null || replay.runId === null) {
    return;
  }
  const run = await loadRun(db(), replay.runId);
  const proof = await getProof(run.id);
  const ruling = await ruleOn(replay, run, proof.checks, stop);
  await transact(async (tx) => {
    if ((await record(tx, replay, ruling)) && run.replayId === replay.id) {
      const about = { regression_check_id: replay.checkId, backtest_id: replay.backtestId };
      await signVerdict(tx, { ...ruling, ...about, run_id: run.id, proof_hash: proof.hash }, run.startedById);
    }
  });
}

async function ruleOn(replay: Replay, run: Run, proved: JudgedCheck[], stop: AbortSignal): Promise<Ruling> {
  const { output, submission } = run;
  if (output === null) {
    return ruleOnStopped(run, proved);
  }
  const expected = fromJson(expectation, replay.expectation);
  const { commands, obstacle } = await runCommands(replay, run, expected, stop);
  const { definition } = await loadRevision(db(), run.agentId, run.revision);
  const work = { run, definition, history: await loadHistory(db(), run) };
  const observation = await transact((tx) => observe(tx, work, { kind: "completed", output, submission, commands }));
  const judged = ruleOnCompleted(expected, observation);
  const ruling = replay.backtestId ? withOwnFailures(judged, proved) : judged;
  return { ...ruling, reason: obstacle ?? ruling.reason };
}

async function runCommands(replay: Replay, run: Run, expected: Expectation, signal: AbortSignal): Promise<Commands> {
  const checks = expected.acceptance.filter((check) => check.type === "command_succeeds");
  if (run.projectId === null || run.headCommit === null) {
    return { commands: new Map(), obstacle: null };
  }
  try {
    const project = await loadProject(db(), run.projectId);
    const results = await runChecks({ project, askerId: replay.id, simulation: true, signal }, run.headCommit, checks);
    signal.throwIfAborted();
    return { commands: new Map(results.map(({ check, result }) => [check.id, result])), obstacle: null };
  } catch (error) {
    if (signal.aborted || !isReinsError(error)) {
      throw error;
    }
    return { commands: new Map(), obstacle: excerpt(error.message) };
  }
}

/** A backtest asks how the snapshot would have fared, and a run that fails its own mission fares badly. */
function withOwnFailures({ findings }: Ruling, proved: JudgedCheck[]): Ruling {
  const known = new Set(findings.map(({ expected }) => expected));
  return rulingFrom([
    ...findings,
    ...proved.filter(({ status, expected }) => status === "fail" && !known.has(expected)),
  ]);
}

/** Returns false if an edit of the check has voided the replay meanwhile. */
async function record(tx: Tx, { id, checkId, backtestId }: Replay, ruling: Ruling): Promise<boolean> {
  const { count } = await tx.replay.updateMany({ where: { id, verdict: null }, data: columnsOf(ruling) });
  if (count > 0) {
    const kind = checkId ? "regression_check" : "backtest";
    const data = { kind, id: checkId ?? backtestId ?? id, action: "updated" } as const;
    append(tx, { stream: INSTANCE }, { type: "record.changed", data });
  }
  return count > 0;
}
