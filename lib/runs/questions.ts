import { newId } from "@/lib/base/ids";
import { db } from "@/lib/platform/db/connection";
import { fromJson } from "@/lib/platform/db/stored";
import type { Tx } from "@/lib/platform/db/transact";
import { append, type Place } from "@/lib/platform/events/log";
import { maskedJson, maskSecrets } from "@/lib/platform/masking";
import type { Question, ToolWrite } from "@/prisma/generated/client";
import { type About, about } from "./question-schema";

/*
 * The one way to ask a person and wait. Work calls `answerTo` where it needs the answer. The first time, that throws
 * `Unanswered`; whoever catches it stores the question and lets go of its worker. The answer starts the work again,
 * and this time `answerTo` returns.
 */

export type Asking = Pick<Question, "askerId" | "key" | "kind" | "text"> & { about?: About };

function waitOf({ kind, about: call }: Asking): string {
  switch (kind) {
    case "question":
      return "Waiting for a person's answer.";
    case "permission":
      return `Waiting for permission to ${call ? `call ${call.tool}` : "run a command"}.`;
    case "uncertain_write":
      return "Waiting for a person to say whether a write took effect.";
  }
}

export class Unanswered extends Error {
  constructor(readonly asking: Asking) {
    super(waitOf(asking));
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

/** A refusal stands even if, by the time that the work resumes, nothing would make it ask. */
export function refusalAt(askerId: string, occasion: string): Promise<Question | null> {
  return db().question.findFirst({ where: { askerId, key: { startsWith: `${occasion}:` }, allow: false } });
}

/** Every run that waits on one write asks under the same key, so one finding answers them all. */
export function askAboutWrite(askerId: string, { id, tool, input, result }: ToolWrite): Asking {
  return {
    askerId,
    key: id,
    kind: "uncertain_write",
    text: `It is unknown whether ${tool} took effect, with ${input}`,
    about: { type: "uncertain_write", write_id: id, tool, input, cause: result ?? "" },
  };
}

export function aboutOf(question: Question): About | null {
  return question.about === null ? null : fromJson(about, question.about);
}

export function placeOf({ askerId, goalId, unitId }: Question): Place {
  return { stream: goalId ?? askerId, unitId };
}

export async function storeQuestion(
  tx: Tx,
  asking: Asking,
  owner: Pick<Question, "runId" | "goalId" | "unitId">,
): Promise<void> {
  const shown = { text: maskSecrets(asking.text), about: asking.about ? maskedJson(asking.about) : null };
  const question = await tx.question.upsert({
    where: { askerId_key: { askerId: asking.askerId, key: asking.key } },
    create: { ...asking, ...owner, ...shown, id: newId("question"), status: "open" },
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
