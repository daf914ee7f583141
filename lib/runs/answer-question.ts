import { type Actor, requirePermission } from "@/lib/access/actor";
import { found, ReinsError } from "@/lib/base/errors";
import { clip } from "@/lib/base/text";
import { type Tx, transact } from "@/lib/platform/db/transact";
import { append } from "@/lib/platform/events/log";
import { enqueue } from "@/lib/platform/jobs/enqueue";
import { maskSecrets } from "@/lib/platform/masking";
import type { Finding } from "@/lib/tools/mcp/schema";
import type { Question, ToolWrite } from "@/prisma/generated/client";
import { unitAnsweredJob } from "./jobs";
import { requeueRun, tellCoordinator } from "./move-run";
import { permissionToDecide } from "./question-schema";
import { aboutOf, placeOf } from "./questions";
import { recordFinding } from "./writes/ledger";

const QUOTED_CHARS = 300;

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
