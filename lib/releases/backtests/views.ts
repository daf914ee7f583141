import { found } from "@/lib/base/errors";
import { toUsd } from "@/lib/base/money";
import { ledgers, spendOf } from "@/lib/models/budget/ledgers";
import { db } from "@/lib/platform/db/connection";
import type { Backtest } from "@/prisma/generated/client";
import { evidenceViewer, isSource, titleOf } from "../replays/replay";
import { changeBetween, isDearer } from "./compare";
import { loadBacktest } from "./run-backtest";
import type { BacktestDetail, BacktestResult, BacktestView, Change } from "./schema";

export function showBacktest(backtest: Backtest, openReplays: number): BacktestView {
  return {
    id: backtest.id,
    status: openReplays > 0 ? "running" : "finished",
    agent_id: backtest.agentId,
    release_id: backtest.releaseId,
    revision: backtest.revision,
    max_cost_usd: toUsd(backtest.maxCostMicros),
    created_at: backtest.createdAt.toISOString(),
  };
}

export async function readBacktest(id: string): Promise<BacktestDetail> {
  const backtest = await loadBacktest(db(), id);
  const results = await resultsOf(id);
  const count = (change: Change): number => results.filter((result) => result.change === change).length;
  const spend = await spendOf(db(), [ledgers.replay(id)]);
  return {
    ...showBacktest(backtest, count("pending")),
    spent_usd: spend.get(ledgers.replay(id))?.usd ?? null,
    counts: {
      worse: count("worse"),
      better: count("better"),
      same: count("same"),
      unknown: count("unknown"),
      pending: count("pending"),
      dearer: results.filter(({ dearer }) => dearer).length,
    },
    results,
  };
}

async function resultsOf(backtestId: string): Promise<BacktestResult[]> {
  const replays = await db().replay.findMany({ where: { backtestId }, orderBy: { id: "asc" } });
  const sources = new Map(replays.filter(isSource).map((source) => [source.sourceRunId, source]));
  const runs = await db().run.findMany({
    where: { id: { in: [...sources.keys()] } },
    select: { id: true, role: true, input: true },
  });
  const titles = new Map(runs.map((run) => [run.id, titleOf(run)]));
  const view = await evidenceViewer(replays);
  return replays
    .filter((replay) => !isSource(replay))
    .map((replay) => {
      const { sourceRunId } = replay;
      const before = view(found(sources.get(sourceRunId), "run", sourceRunId));
      const after = view(replay);
      const title = titles.get(sourceRunId) ?? "";
      return { title, change: changeBetween(before, after), dearer: isDearer(before, after), before, after };
    });
}
