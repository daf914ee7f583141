import { isSafeNumber, parse } from "lossless-json";
import { canonicalJson } from "@/lib/base/canonical-json";
import { messageOf, ReinsError } from "@/lib/base/errors";
import { newId } from "@/lib/base/ids";
import { db } from "@/lib/platform/db/connection";
import { exclusively } from "@/lib/platform/db/exclusively";
import { transact } from "@/lib/platform/db/transact";
import { maskSecrets } from "@/lib/platform/masking";
import { type Exchange, exchangeOf, markedAsData } from "@/lib/tools/mcp/exchange";
import { reachServer } from "@/lib/tools/mcp/run-connections";
import { jsonObject } from "@/lib/tools/mcp/schema";
import { openServer } from "@/lib/tools/mcp/server";
import type { McpServer, McpTool, ToolWrite } from "@/prisma/generated/client";
import { answerTo, askAboutWrite, refusalAt, Unanswered } from "../../questions";
import type { RunSession } from "../../session";
import { giveUpOn, recordExchange, writeAt } from "../../writes/ledger";
import { type CallOutcome, notRepeated, outcomeOf, subjectOf } from "../../writes/outcome";
import { lineOf, precedentsOf, ruleOn } from "../../writes/precedents";
import { occasionOf, type ToolCall } from "./next-move";

/** A call that is cleared to be made, but for a person's word. `input` is exactly what will be sent. */
type Attempt = { session: RunSession; callId: string; tool: McpTool; input: string; send(): Promise<Exchange> };

const NOT_UNDOABLE = "Reins cannot undo what this call does.";

const SIMULATED: CallOutcome = {
  status: "succeeded",
  effect: "simulated",
  text: "This is a simulation, so the call was not sent and has no result. Go on, and say that it was not made.",
};

/** Runs again from the top after each wait or crash, so it starts with whatever is on record for this very call. */
export async function callMcpTool(session: RunSession, call: ToolCall, given: unknown): Promise<CallOutcome> {
  const { run, history, signal } = session;
  const begun = await writeAt(run.id, history.length);
  if (begun) {
    return knownOutcome(session, begun);
  }
  const refusal = await refusalAt(run.id, occasionOf(history));
  if (refusal) {
    return refused(refusal.answer);
  }
  const args = argumentsIn(given, call.input);
  const stored = await usableTool(session, call.name);
  if ("status" in stored) {
    return stored;
  }
  const connection = await reachServer(run.id, openServer(stored.server), signal);
  if (typeof connection === "string") {
    return {
      status: "failed",
      text: `The server could not be reached, so nothing was sent.\n${markedAsData(connection)}`,
    };
  }
  // Reaching the server has refreshed its tools.
  const tool = await usableTool(session, call.name);
  if ("status" in tool) {
    return tool;
  }
  const send = (): Promise<Exchange> => exchangeOf(connection.callTool(tool.name, args, signal));
  const attempt = { session, callId: call.id, tool, input: maskSecrets(canonicalJson(args)), send };
  if (tool.readOnly) {
    return read(attempt);
  }
  const lineId = await lineOf(run);
  // Forks run side by side, and each must see how the others' writes ended.
  return exclusively(`write:${lineId}:${tool.id}`, () => write(attempt, lineId));
}

function argumentsIn(given: unknown, text: string): Record<string, unknown> {
  const { data } = jsonObject.safeParse(given);
  if (!data) {
    throw new ReinsError("invalid_input", "The input is not a JSON object, so the call was not run.");
  }
  try {
    parse(text, null, requireExact);
  } catch (error) {
    throw new ReinsError("invalid_input", `The call was not run: ${messageOf(error)}.`);
  }
  return data;
}

/** A rounded id would name another record, and a rounded amount is another amount. */
function requireExact(number: string): string {
  if (!isSafeNumber(number)) {
    throw new Error(`the number ${number} is too large or too precise to be sent exactly`);
  }
  return number;
}

async function usableTool({ run }: RunSession, id: string): Promise<(McpTool & { server: McpServer }) | CallOutcome> {
  const tool = await db().mcpTool.findUnique({ where: { id }, include: { server: true } });
  if (!tool) {
    return { status: "denied", text: "No connected server offers this tool, so it was not run." };
  }
  if (tool.policy === "deny") {
    return { status: "denied", text: "An admin has denied this tool, so it was not run." };
  }
  return run.simulation && !tool.readOnly ? SIMULATED : tool;
}

function refused(notes: string | null): CallOutcome {
  return { status: "denied", text: `A person refused this call, so it was not run. ${notes ?? ""}`.trim() };
}

/** Returns only once a person has allowed this call, to the tool as it is now, knowing of `repeated`. */
async function getPermission({ session, tool, input }: Attempt, repeated?: ToolWrite): Promise<void> {
  const cautions = [
    repeated && `This may repeat a call that took effect earlier, with ${subjectOf(repeated.input) || "no arguments"}.`,
    tool.changed && "Its server has changed this tool since an admin last looked at it.",
    !tool.readOnly && NOT_UNDOABLE,
  ];
  await answerTo({
    askerId: session.run.id,
    key: `${occasionOf(session.history)}:${tool.fingerprint}:${tool.readOnly}:${repeated?.id ?? ""}`,
    kind: "permission",
    text: `Call ${tool.id} with ${input}`,
    about: { type: "tool_call", tool: tool.id, input, caution: cautions.filter(Boolean).join(" ") || null },
  });
}

async function read(attempt: Attempt): Promise<CallOutcome> {
  if (attempt.tool.policy === "ask") {
    await getPermission(attempt);
  }
  const { status, failed, text } = await attempt.send();
  attempt.session.signal.throwIfAborted();
  const preface = status === "answered" ? "" : "The call gave no result.\n";
  return { status: failed ? "failed" : "succeeded", text: preface + markedAsData(text) };
}

async function write(attempt: Attempt, lineId: string): Promise<CallOutcome> {
  const { session, callId, tool, input } = attempt;
  const { run, history } = session;
  const intent = { runId: run.id, lineId, tool: tool.id, input };
  const ruling = ruleOn(intent, await precedentsOf(intent), writesTold(session));
  if (ruling.action === "wait") {
    return waitForFinding(session, ruling.write);
  }
  if (ruling.action === "skip") {
    return notRepeated(ruling.write);
  }
  if (ruling.action === "ask" || tool.policy === "ask") {
    await getPermission(attempt, ruling.action === "ask" ? ruling.write : undefined);
  }
  const id = newId("write");
  session.signal.throwIfAborted();
  await session.record(async (tx) => {
    await tx.toolWrite.create({ data: { ...intent, id, status: "sent", position: history.length, callId } });
    return [];
  });
  const exchange = await attempt.send();
  return knownOutcome(session, await transact((tx) => recordExchange(tx, id, exchange)));
}

function writesTold({ history }: RunSession): Set<string> {
  return new Set(
    history.flatMap(
      ({ content }) => (content.kind === "tool" && content.status === "succeeded" && content.write_id) || [],
    ),
  );
}

async function knownOutcome(session: RunSession, made: ToolWrite): Promise<CallOutcome> {
  return made.status === "sent" || made.status === "unknown" ? waitForFinding(session, made) : outcomeOf(made);
}

async function waitForFinding({ run, signal }: RunSession, { id }: ToolWrite): Promise<never> {
  const uncertain = await transact((tx) => giveUpOn(tx, id));
  signal.throwIfAborted();
  throw new Unanswered(askAboutWrite(run.id, uncertain));
}
