import { z } from "zod";
import { operation } from "@/lib/access/operation";
import { closedObject } from "@/lib/base/closed-object";
import { byId, optionalId } from "@/lib/base/ids";
import { pageOf, pageQuery, pageWindow, toPage } from "@/lib/base/pages";
import { db } from "@/lib/platform/db/connection";
import { transact } from "@/lib/platform/db/transact";
import { runView } from "@/lib/runs/schema";
import { showRun } from "@/lib/runs/views";
import { RegressionStatus } from "@/prisma/generated/enums";
import { loadRelease } from "../release";
import { editCheck } from "./edit-check";
import { replayChecks } from "./gate";
import { decideCheck, runCheck } from "./review-check";
import { checkDecision, checkDetail, checkEdit, checkView, releaseChecks } from "./schema";
import { checkViewer, readCheck, readReleaseChecks } from "./views";

export const regressionOperations = {
  list: operation("read", {
    method: "GET",
    path: "/regression-checks",
    summary: "List regression checks, newest first",
  })
    .input(pageQuery.extend({ agent_id: optionalId, status: z.enum(RegressionStatus).optional() }))
    .output(pageOf(checkView))
    .handler(async ({ input }) => {
      const window = pageWindow(input, "desc", { agentId: input.agent_id, status: input.status });
      const checks = await db().regressionCheck.findMany(window);
      return toPage(checks, input, await checkViewer(checks));
    }),

  get: operation("read", {
    method: "GET",
    path: "/regression-checks/{id}",
    summary: "Read a regression check, with its failing and its new evidence",
  })
    .input(byId)
    .output(checkDetail)
    .handler(({ input }) => readCheck(input.id)),

  edit: operation("regressions.decide", {
    method: "PATCH",
    path: "/regression-checks/{id}",
    summary: "Edit a regression check. A new input, base or expectation voids its evidence",
  })
    .input(checkEdit)
    .output(checkDetail)
    .handler(async ({ input, context }) => {
      await editCheck(context.actor, input);
      return readCheck(input.id);
    }),

  run: operation("regressions.run", {
    method: "POST",
    path: "/regression-checks/{id}/run",
    summary: "Replay a regression check's input in a simulation",
    successStatus: 201,
  })
    .input(
      closedObject({
        ...byId.shape,
        release_id: optionalId.describe("By default the agent's newest open release, or else its saved definition"),
      }),
    )
    .output(runView)
    .handler(async ({ input, context }) => showRun(await runCheck(context.actor, input.id, input.release_id))),

  accept: operation("regressions.decide", {
    method: "POST",
    path: "/regression-checks/{id}/accept",
    summary: "Accept a regression check, so that it gates the agent's releases",
  })
    .input(checkDecision)
    .output(checkDetail)
    .handler(async ({ input, context }) => {
      await decideCheck(context.actor, input, "accepted");
      return readCheck(input.id);
    }),

  reject: operation("regressions.decide", {
    method: "POST",
    path: "/regression-checks/{id}/reject",
    summary: "Reject a regression check, or retire an accepted one",
  })
    .input(checkDecision)
    .output(checkDetail)
    .handler(async ({ input, context }) => {
      await decideCheck(context.actor, input, "rejected");
      return readCheck(input.id);
    }),

  ofRelease: operation("read", {
    method: "GET",
    path: "/releases/{id}/regression-checks",
    summary: "Read how a release fares on its agent's accepted checks",
  })
    .input(byId)
    .output(releaseChecks)
    .handler(async ({ input }) => readReleaseChecks(await loadRelease(db(), input.id))),

  replay: operation("regressions.run", {
    method: "POST",
    path: "/releases/{id}/regression-checks/run",
    summary: "Replay each accepted check that a release has not passed",
  })
    .input(byId)
    .output(releaseChecks)
    .handler(async ({ input, context }) => {
      const release = await loadRelease(db(), input.id);
      await transact((tx) => replayChecks(tx, release, context.actor.id, ["fail", "unknown"]));
      return readReleaseChecks(release);
    }),
};
