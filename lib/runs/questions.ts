import { type Actor, requirePermission } from "@/lib/access/actor";
import { found, ReinsError } from "@/lib/base/errors";
import { newId } from "@/lib/base/ids";
import { clip } from "@/lib/base/text";
import { db } from "@/lib/platform/db/connection";
import { fromJson } from "@/lib/platform/db/stored";
import { type Tx, transact } from "@/lib/platform/db/transact";
import { append, type Place } from "@/lib/platform/events/log";
import { enqueue } from "@/lib/platform/jobs/enqueue";
import { maskedJson, maskSecrets } from "@/lib/platform/masking";
import type { Finding } from "@/lib/tools/mcp/schema";
import type { Question, ToolWrite } from "@/prisma/generated/client";
import { unitAnsweredJob } from "./jobs";
import { requeueRun, tellCoordinator } from "./move-run";
import { type About, about, permissionToDecide } from "./question-schema";
import { recordFinding } from "./writes/ledger";

/*
 * The one way to ask a person and wait. Work calls `answerTo` where it needs the answer. The first time, that throws
 * `Unanswered`; whoever catches it stores the question and lets go of its worker. The answer starts the work again,
 * and this time `answerTo` returns.
 */

const QUOTED_CHARS = 300;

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

export type Answer = {
  id: string;
  answer?: string | undefined;
  allow?: boolean | undefined;
  happened?: boolean | undefined;
};

async function whoAnswered(tx: Tx, { answeredById, kind, key, allow, answer }: Question): Promise<string> {
  const person = answeredById ? await tx.user.findUnique({ where: { id: answeredById } }) : null;
  if (!person) {
    return "";
  }
  switch (kind) {
    case "question":
      return ` ${person.name} said: ${clip(answer ?? "", QUOTED_CHARS)}`;
    case "permission":
      return ` ${person.name} ${allow ? "allowed" : "refused"} it.`;
    case "uncertain_write": {
      const failed = await tx.toolWrite.count({ where: { id: key, status: "not_happened" } });
      return ` ${person.name} found that it took ${failed > 0 ? "no " : ""}effect.`;
    }
  }
}

export function answerQuestion(actor: Actor, given: Answer): Promise<Question> {
  const { id } = given;
  return transact(async (tx) => {
    const question = found(await tx.question.findUnique({ where: { id } }), "question", id);
    if (question.status !== "open") {
      throw new ReinsError(
        "conflict",
        `This question is already ${question.status}.${await whoAnswered(tx, question)}`,
      );
    }
    if (question.kind === "question") {
      return closeQuestion(tx, actor, question, given, answerGiven(given));
    }
    requirePermission(actor, permissionToDecide(aboutOf(question)));
    if (question.kind === "permission") {
      return closeQuestion(tx, actor, question, given, permissionGiven(given));
    }
    await settleWrite(tx, actor, { id: question.key, happened: findingGiven(given), notes: given.answer });
    return tx.question.findUniqueOrThrow({ where: { id } });
  });
}

/** A run may have begun to wait just after the write was settled. It is let go on, and the first finding stands. */
export async function settleWrite(tx: Tx, actor: Actor, finding: Finding): Promise<ToolWrite> {
  const { id, notes } = finding;
  const before = found(await tx.toolWrite.findUnique({ where: { id } }), "write", id);
  const waiting = await tx.question.findMany({ where: { status: "open", kind: "uncertain_write", key: id } });
  if (before.status !== "unknown" && waiting.length === 0) {
    const by = before.settledBy ? `, as ${before.settledBy} found` : "";
    throw new ReinsError(
      "conflict",
      `Only an unknown outcome can be settled. This write's status is ${before.status}${by}.`,
    );
  }
  const write = before.status === "unknown" ? await recordFinding(tx, actor, finding) : before;
  const said = write.status === "not_happened" ? "It took no effect." : "It took effect.";
  for (const question of waiting) {
    await closeQuestion(tx, actor, question, { answer: notes }, said);
  }
  return write;
}

async function closeQuestion(
  tx: Tx,
  actor: Actor,
  question: Question,
  { answer, allow }: Omit<Answer, "id">,
  said: string,
): Promise<Question> {
  const { id } = question;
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
}

function permissionGiven({ allow }: Answer): string {
  if (allow === undefined) {
    throw new ReinsError("invalid_input", "allow: This asks for permission. Give true or false.");
  }
  return allow ? "Allowed." : "Refused.";
}

function findingGiven({ happened }: Answer): boolean {
  if (happened === undefined) {
    throw new ReinsError(
      "invalid_input",
      "happened: This asks whether a write took effect. Check, and give true or false.",
    );
  }
  return happened;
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
