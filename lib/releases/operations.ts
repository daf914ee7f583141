import { z } from "zod";
import { operation } from "@/lib/access/operation";
import { closedObject } from "@/lib/base/closed-object";
import { byId, optionalId } from "@/lib/base/ids";
import { limits } from "@/lib/base/limits";
import { pageOf, pageQuery, queryInteger } from "@/lib/base/pages";
import { db } from "@/lib/platform/db/connection";
import { runView } from "@/lib/runs/schema";
import { showRun } from "@/lib/runs/views";
import { ReleaseStage } from "@/prisma/generated/enums";
import { setCanary } from "./canary/set-canary";
import { promote } from "./promote";
import { loadRelease } from "./release";
import { acceptRun, startReleaseRun } from "./release-runs";
import { dismissAlert } from "./roll-back";
import {
  canaryRequest,
  newReleaseRun,
  promoteRequest,
  releaseDiff,
  releaseRunView,
  releaseSummary,
  releaseView,
} from "./schema";
import { diffAgainstStable } from "./snapshot";
import { listReleaseRuns, listReleases, showRelease } from "./views";

export const releaseOperations = {
  list: operation("read", { method: "GET", path: "/releases", summary: "List releases, newest first" })
    .input(pageQuery.extend({ agent_id: optionalId, stage: z.enum(ReleaseStage).optional() }))
    .output(pageOf(releaseSummary))
    .handler(({ input }) => listReleases(input, { agentId: input.agent_id, stage: input.stage })),

  get: operation("read", {
    method: "GET",
    path: "/releases/{id}",
    summary: "Read a release, with its gates and its canary's evidence",
  })
    .input(byId)
    .output(releaseView)
    .handler(async ({ input }) => showRelease(await loadRelease(db(), input.id))),

  diff: operation("read", { method: "GET", path: "/releases/{id}/diff", summary: "Compare a release with stable" })
    .input(byId.extend({ context: queryInteger(0, limits.agentFileBytes).default(3).describe("Unchanged lines") }))
    .output(releaseDiff)
    .handler(async ({ input }) => diffAgainstStable(await loadRelease(db(), input.id), input.context)),

  runs: operation("read", {
    method: "GET",
    path: "/releases/{id}/runs",
    summary: "List a release's simulations and candidate runs, newest first",
  })
    .input(pageQuery.extend(byId.shape))
    .output(pageOf(releaseRunView))
    .handler(async ({ input }) => listReleaseRuns(await loadRelease(db(), input.id), input)),

  simulate: operation("releases.manage", {
    method: "POST",
    path: "/releases/{id}/simulate",
    summary: "Simulate a release, and replay the accepted regression checks against it",
    successStatus: 201,
  })
    .input(newReleaseRun)
    .output(runView)
    .handler(async ({ input, context }) => showRun(await startReleaseRun(context.actor, input, "simulation"))),

  candidateRun: operation("releases.manage", {
    method: "POST",
    path: "/releases/{id}/candidate-runs",
    summary: "Start a real run of a release",
    successStatus: 201,
  })
    .input(newReleaseRun)
    .output(runView)
    .handler(async ({ input, context }) => showRun(await startReleaseRun(context.actor, input, "candidate_run"))),

  acceptRun: operation("releases.manage", {
    method: "POST",
    path: "/releases/{id}/accept-run",
    summary: "Accept the work of a candidate run that no check verified",
  })
    .input(closedObject({ ...byId.shape, run_id: z.string() }))
    .output(releaseView)
    .handler(async ({ input, context }) => showRelease(await acceptRun(context.actor, input.id, input.run_id))),

  canary: operation("releases.manage", {
    method: "POST",
    path: "/releases/{id}/canary",
    summary: "Give a release a share of its agent's work, or change that share",
  })
    .input(canaryRequest)
    .output(releaseView)
    .handler(async ({ input, context }) => showRelease(await setCanary(context.actor, input))),

  promote: operation("releases.manage", {
    method: "POST",
    path: "/releases/{id}/promote",
    summary: "Make a release stable",
  })
    .input(promoteRequest)
    .output(releaseView)
    .handler(async ({ input, context }) => showRelease(await promote(context.actor, input))),

  dismissAlert: operation("releases.manage", {
    method: "POST",
    path: "/releases/{id}/dismiss-alert",
    summary: "Take an automatic rollback out of the inbox",
  })
    .input(byId)
    .output(releaseView)
    .handler(async ({ input, context }) => showRelease(await dismissAlert(context.actor, input.id))),
};
