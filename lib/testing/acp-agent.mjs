// A scripted agent that speaks ACP. It is plain JavaScript, so that Node alone can run it in a sandbox.
import { exec } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { appendFileSync, existsSync, readFileSync } from "node:fs";
import { Readable, Writable } from "node:stream";
import { promisify } from "node:util";
import { agent, ndJsonStream, PROTOCOL_VERSION, RequestError } from "@agentclientprotocol/sdk";

/** @typedef {import("@agentclientprotocol/sdk").AgentContext} Client */
/** @typedef {{ client: Client, sessionId: string, cancelled: AbortSignal }} Turn */

/** @type {import("./outside-agents").AcpScript} */
const { memory = "resume", rules } = JSON.parse(process.env.SCRIPT ?? "");

const OPTIONS = ["allow_always", "allow_once", "reject_once"].map((kind) => ({ kind, name: kind, optionId: kind }));

let cancellation = new AbortController();

/**
 * @param {string} sessionId
 * @returns {string}
 */
function memoryOf(sessionId) {
  return `${process.env.HOME}/${sessionId}`;
}

/**
 * @param {Pick<Turn, "client" | "sessionId">} turn
 * @param {import("@agentclientprotocol/sdk").SessionUpdate} update
 * @returns {Promise<void>}
 */
function report({ client, sessionId }, update) {
  return client.notify("session/update", { sessionId, update });
}

/**
 * @param {Pick<Turn, "client" | "sessionId">} turn
 * @param {string} text
 * @returns {Promise<void>}
 */
function say(turn, text) {
  return report(turn, { sessionUpdate: "agent_message_chunk", content: { type: "text", text } });
}

/**
 * @param {Turn} turn
 * @param {Extract<import("./outside-agents").AcpAction, { run: string }>} action
 * @returns {Promise<"end_turn" | undefined>}
 */
async function call(turn, { run, kind = "execute", ask }) {
  const toolCall = { toolCallId: randomUUID(), title: run, kind, rawInput: { command: run } };
  const update = { sessionUpdate: "tool_call_update", toolCallId: toolCall.toolCallId };
  await report(turn, { sessionUpdate: "tool_call", ...toolCall });
  if (ask) {
    const request = { sessionId: turn.sessionId, toolCall, options: OPTIONS };
    const { outcome } = await turn.client.request("session/request_permission", request);
    if (outcome.optionId !== "allow_once") {
      await report(turn, { ...update, status: "failed" });
      return "end_turn";
    }
  }
  const { stdout, code } = await promisify(exec)(run).catch((error) => error);
  const content = [{ type: "content", content: { type: "text", text: stdout } }];
  await report(turn, { ...update, status: code ? "failed" : "completed", content });
}

/**
 * @param {Turn} turn
 * @param {import("./outside-agents").AcpAction} action
 * @returns {Promise<string | void>} The reason to stop, if there is one.
 */
async function act(turn, action) {
  if ("run" in action) {
    return call(turn, action);
  }
  if ("say" in action) {
    return say(
      turn,
      action.say.replace("$PROMPTS", () => readFileSync(memoryOf(turn.sessionId), "utf8")),
    );
  }
  if ("report" in action) {
    return report(turn, action.report);
  }
  if ("exit" in action) {
    console.error("Something broke.");
    process.exit(action.exit);
  }
  if (action.stop === "cancelled" && !turn.cancelled.aborted) {
    await once(turn.cancelled, "abort");
  }
  return action.stop;
}

/**
 * @param {{ params: { sessionId: string }, client: Client }} request
 * @returns {Promise<object>}
 */
async function reopen({ params: { sessionId }, client }) {
  if (memory === "lost" || !existsSync(memoryOf(sessionId))) {
    throw RequestError.resourceNotFound(sessionId);
  }
  if (memory === "load") {
    await say({ client, sessionId }, "Replayed.");
  }
  return {};
}

agent({ name: "scripted" })
  .onRequest("initialize", () => ({
    protocolVersion: PROTOCOL_VERSION,
    agentInfo: { name: "Scripted", version: "1.0" },
    agentCapabilities: {
      loadSession: memory !== "none",
      sessionCapabilities: memory === "resume" ? { resume: {} } : {},
    },
  }))
  .onRequest("session/new", () => ({ sessionId: randomUUID() }))
  .onRequest("session/load", reopen)
  .onRequest("session/resume", reopen)
  .onNotification("session/cancel", () => cancellation.abort())
  .onRequest("session/prompt", async ({ params: { sessionId, prompt }, client }) => {
    const [{ text }] = prompt;
    appendFileSync(memoryOf(sessionId), `${text}\n---\n`);
    cancellation = new AbortController();
    for (const action of rules.find(({ on = "" }) => text.includes(on))?.actions ?? []) {
      const stopReason = await act({ client, sessionId, cancelled: cancellation.signal }, action);
      if (stopReason) {
        return { stopReason };
      }
    }
    return { stopReason: "end_turn" };
  })
  .connect(ndJsonStream(Writable.toWeb(process.stdout), Readable.toWeb(process.stdin)));
