import { z } from "zod";
import { operation } from "@/lib/access/operation";
import { closedObject } from "@/lib/base/closed-object";
import { found } from "@/lib/base/errors";
import { byId, optionalId } from "@/lib/base/ids";
import { pageOf, pageQuery, pageWindow, toPage } from "@/lib/base/pages";
import { prompt } from "@/lib/base/text";
import { db } from "@/lib/platform/db/connection";
import { transact } from "@/lib/platform/db/transact";
import { QuestionStatus, RunStatus } from "@/prisma/generated/enums";
import { answerQuestion } from "./answer-question";
import { cancelRun } from "./finish-run";
import { newRun, questionView, runView, stepView } from "./schema";
import { continueRun, loadRun, startSingleRun } from "./single-runs";
import { runViewer, showQuestion, showRun, showStep } from "./views";

export const runOperations = {
  list: operation("read", { method: "GET", path: "/runs", summary: "List runs, newest first" })
    .input(
      pageQuery.extend({
        agent_id: optionalId,
        goal_id: optionalId,
        unit_id: optionalId,
        status: z.enum(RunStatus).optional(),
      }),
    )
    .output(pageOf(runView))
    .handler(async ({ input }) => {
      const filter = { agentId: input.agent_id, goalId: input.goal_id, unitId: input.unit_id, status: input.status };
      const runs = await db().run.findMany(pageWindow(input, "desc", filter));
      return toPage(runs, input, await runViewer(runs));
    }),

  get: operation("read", { method: "GET", path: "/runs/{id}", summary: "Read a run" })
    .input(byId)
    .output(runView)
    .handler(async ({ input }) => showRun(await loadRun(db(), input.id))),

  steps: operation("read", {
    method: "GET",
    path: "/runs/{id}/steps",
    summary: "Read a run's transcript, oldest first",
  })
    .input(pageQuery.extend(byId.shape))
    .output(pageOf(stepView))
    .handler(async ({ input }) => {
      const run = await loadRun(db(), input.id);
      return toPage(await db().step.findMany(pageWindow(input, "asc", { runId: run.id })), input, showStep);
    }),

  create: operation("runs.write", {
    method: "POST",
    path: "/runs",
    summary: "Start a run or a simulation outside any goal",
    successStatus: 201,
  })
    .input(newRun)
    .output(runView)
    .handler(async ({ input, context }) => showRun(await startSingleRun(context.actor, input))),

  continue: operation("runs.write", {
    method: "POST",
    path: "/runs/{id}/continue",
    summary: "Go on from a stopped run's last checkpoint, in a new run",
    successStatus: 201,
  })
    .input(byId)
    .output(runView)
    .handler(async ({ input, context }) => showRun(await continueRun(context.actor, input.id))),

  cancel: operation("runs.write", { method: "POST", path: "/runs/{id}/cancel", summary: "Cancel a run" })
    .input(byId)
    .output(runView)
    .handler(async ({ input, context }) =>
      showRun(await transact(async (tx) => cancelRun(tx, await loadRun(tx, input.id), context.actor))),
    ),
};

export const questionOperations = {
  list: operation("read", { method: "GET", path: "/questions", summary: "List questions and requests for permission" })
    .input(pageQuery.extend({ goal_id: optionalId, run_id: optionalId, status: z.enum(QuestionStatus).optional() }))
    .output(pageOf(questionView))
    .handler(async ({ input }) => {
      const filter = { goalId: input.goal_id, askerId: input.run_id, status: input.status };
      return toPage(await db().question.findMany(pageWindow(input, "desc", filter)), input, showQuestion);
    }),

  get: operation("read", { method: "GET", path: "/questions/{id}", summary: "Read a question" })
    .input(byId)
    .output(questionView)
    .handler(async ({ input }) =>
      showQuestion(found(await db().question.findUnique({ where: input }), "question", input.id)),
    ),

  answer: operation("questions.answer", {
    method: "POST",
    path: "/questions/{id}/answer",
    summary: "Answer a question, allow or refuse a command or a call, or say whether a write took effect",
  })
    .input(
      closedObject({
        ...byId.shape,
        answer: prompt.optional().describe("For an agent's question"),
        allow: z.boolean().optional().describe("For a command or a call that asks for permission"),
        happened: z.boolean().optional().describe("For a write whose outcome is unknown"),
      }).meta({ examples: [{ answer: "ANSWER" }] }),
    )
    .output(questionView)
    .handler(async ({ input, context }) => showQuestion(await answerQuestion(context.actor, input))),
};
