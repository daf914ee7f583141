import { db } from "@/lib/platform/db/connection";
import { transact } from "@/lib/platform/db/transact";
import { handle, type JobHandler } from "@/lib/platform/jobs/runner";
import { proposalRefusedJob } from "@/lib/proposals/jobs";
import { replayEndedJob, runFailedJob } from "@/lib/runs/jobs";
import type { Prisma } from "@/prisma/generated/client";
import { advanceBacktest } from "../backtests/run-backtest";
import { retryPromotion } from "../promote";
import { judgeReplay } from "../replays/judge-replay";
import { drawFromProposal, drawFromRun } from "./draw-checks";
import { judgeSourceJob } from "./jobs";

/** Each may run a project's whole test suite. */
const JUDGED_AT_ONCE = 4;

async function settleReplay(where: Prisma.ReplayWhereInput, stop: AbortSignal): Promise<void> {
  const replay = await db().replay.findFirst({ where, include: { check: { select: { agentId: true } } } });
  if (!replay) {
    return;
  }
  await judgeReplay(replay, stop);
  const { backtestId, check } = replay;
  if (backtestId) {
    await transact((tx) => advanceBacktest(tx, backtestId));
  }
  if (check) {
    await transact((tx) => retryPromotion(tx, check.agentId));
  }
}

export const regressionHandlers = (): JobHandler[] => [
  handle(runFailedJob, drawFromRun),
  handle(proposalRefusedJob, drawFromProposal),
  handle(replayEndedJob, ({ runId }, stop) => settleReplay({ runId }, stop), JUDGED_AT_ONCE),
  handle(judgeSourceJob, ({ replayId }, stop) => settleReplay({ id: replayId }, stop), JUDGED_AT_ONCE),
];
