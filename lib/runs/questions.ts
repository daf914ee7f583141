import { type Actor, requirePermission } from "@/lib/access/actor";
import { found, ReinsError } from "@/lib/base/errors";
import { newId } from "@/lib/base/ids";
import { db } from "@/lib/platform/db/connection";
import { type Tx, transact } from "@/lib/platform/db/transact";
import { append, type Place } from "@/lib/platform/events/log";
import { enqueue } from "@/lib/platform/jobs/enqueue";
import { maskSecrets } from "@/lib/platform/masking";
import type { Question } from "@/prisma/generated/client";
import { unitAnsweredJob } from "./jobs";
import { requeueRun, tellCoordinator } from "./move-run";

/*
 * The one way to ask a person and wait. Work calls `answerTo` where it needs the answer. The first time, that throws
 * `Unanswered`; whoever catches it stores the question and lets go of its worker. The answer starts the work again,
 * and this time `answerTo` returns.
 */

export type Asking = Pick<Question, "askerId" | "key" | "kind" | "text">;

export class Unanswered extends Error {
  constructor(readonly asking: Asking) {
    super(asking.kind === "question" ? "Waiting for a person's answer." : "Waiting for permission to run a command.");
  }
}

export async function answerTo(asking: Asking): Promise<Question> {
  const question = await db().question.findUnique({
    where: { askerId_key: { askerId: asking.askerId, key: asking.key } },
  });
  if (question?.status !== "answered") {
    throw new Unanswered(asking);
  }
  return question;
}

function placeOf({ askerId, goalId, unitId }: Question): Place {
  return { stream: goalId ?? askerId, unitId };
}

export async function storeQuestion(
  tx: Tx,
  asking: Asking,
  owner: Pick<Question, "runId" | "goalId" | "unitId">,
): Promise<void> {
  const question = await tx.question.upsert({
    where: { askerId_key: { askerId: asking.askerId, key: asking.key } },
    create: { ...asking, ...owner, id: newId("question"), status: "open", text: maskSecrets(asking.text) },
    update: { status: "open" },
  });
  append(tx, placeOf(question), {
    type: "question.asked",
    data: { question_id: question.id, kind: asking.kind, text: asking.text },
  });
}

export async function hasOpenQuestion(tx: Tx, askerId: string): Promise<boolean> {
  return (await tx.question.count({ where: { askerId, status: "open" } })) > 0;
}

export async function withdrawQuestions(tx: Tx, askerId: string): Promise<void> {
  await tx.question.updateMany({ where: { askerId, status: "open" }, data: { status: "withdrawn" } });
}

export type Answer = { id: string; answer?: string | undefined; allow?: boolean | undefined };

export function answerQuestion(actor: Actor, given: Answer): Promise<Question> {
  const { id, answer, allow } = given;
  return transact(async (tx) => {
    const question = found(await tx.question.findUnique({ where: { id } }), "question", id);
    if (question.status !== "open") {
      throw new ReinsError("conflict", `This question is already ${question.status}.`);
    }
    const said = question.kind === "permission" ? permissionGiven(actor, given) : answerGiven(given);
    const answered = await tx.question.update({
      where: { id },
      data: { status: "answered", answer: answer && maskSecrets(answer), allow, answeredById: actor.id },
    });
    append(
      tx,
      { ...placeOf(question), by: actor },
      { type: "question.answered", data: { question_id: id, answer: said } },
    );
    await wakeAsker(tx, question);
    return answered;
  });
}

function permissionGiven(actor: Actor, { allow }: Answer): string {
  requirePermission(actor, "commands.allow");
  if (allow === undefined) {
    throw new ReinsError("invalid_input", "allow: This asks for permission. Give true or false.");
  }
  return allow ? "Allowed." : "Refused.";
}

function answerGiven({ answer }: Answer): string {
  if (answer === undefined) {
    throw new ReinsError("invalid_input", "answer: This is a question. Give the answer as text.");
  }
  return answer;
}

async function wakeAsker(tx: Tx, { runId, askerId }: Question): Promise<void> {
  if (runId === null) {
    enqueue(tx, unitAnsweredJob, { unitId: askerId }, { queue: askerId });
  } else {
    tellCoordinator(tx, await requeueRun(tx, await tx.run.findUniqueOrThrow({ where: { id: runId } })));
  }
}
