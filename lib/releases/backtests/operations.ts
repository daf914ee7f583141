import { operation } from "@/lib/access/operation";
import { byId, optionalId } from "@/lib/base/ids";
import { pageOf, pageQuery, pageWindow, toPage } from "@/lib/base/pages";
import { db } from "@/lib/platform/db/connection";
import { cancelBacktest, startBacktest } from "./run-backtest";
import { backtestDetail, backtestView, newBacktest } from "./schema";
import { readBacktest, showBacktest } from "./views";

export const backtestOperations = {
  list: operation("read", { method: "GET", path: "/backtests", summary: "List backtests, newest first" })
    .input(pageQuery.extend({ agent_id: optionalId, release_id: optionalId }))
    .output(pageOf(backtestView))
    .handler(async ({ input }) => {
      const window = pageWindow(input, "desc", { agentId: input.agent_id, releaseId: input.release_id });
      const backtests = await db().backtest.findMany(window);
      const where = { backtestId: { in: backtests.map(({ id }) => id) }, verdict: null };
      const unjudged = await db().replay.groupBy({ by: "backtestId", where, _count: true });
      return toPage(backtests, input, (backtest) =>
        showBacktest(backtest, unjudged.find(({ backtestId }) => backtestId === backtest.id)?._count ?? 0),
      );
    }),

  get: operation("read", {
    method: "GET",
    path: "/backtests/{id}",
    summary: "Read what got better, worse and dearer in a backtest",
  })
    .input(byId)
    .output(backtestDetail)
    .handler(({ input }) => readBacktest(input.id)),

  create: operation("releases.manage", {
    method: "POST",
    path: "/releases/{id}/backtests",
    summary: "Replay the agent's last real inputs against a release, in simulation",
    successStatus: 201,
  })
    .input(newBacktest)
    .output(backtestDetail)
    .handler(async ({ input, context }) => readBacktest(await startBacktest(context.actor, input))),

  cancel: operation("releases.manage", { method: "POST", path: "/backtests/{id}/cancel", summary: "Cancel a backtest" })
    .input(byId)
    .output(backtestDetail)
    .handler(async ({ input, context }) => {
      await cancelBacktest(context.actor, input.id);
      return readBacktest(input.id);
    }),
};
