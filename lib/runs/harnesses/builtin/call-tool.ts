import { isReinsError, messageOf, ReinsError } from "@/lib/base/errors";
import { newId } from "@/lib/base/ids";
import { limits } from "@/lib/base/limits";
import type { RaisedSignal } from "@/lib/base/steering";
import { enqueue } from "@/lib/platform/jobs/enqueue";
import { maskedClip } from "@/lib/platform/masking";
import { grantedMcpNames } from "@/lib/tools/mcp/granted-tools";
import type { Tool, ToolContext } from "@/lib/tools/tool";
import { clearCommand, runInWorkspace } from "../../commands";
import { signalRaisedJob } from "../../jobs";
import { answerTo } from "../../questions";
import type { RunSession } from "../../session";
import { type CallOutcome, subjectOf } from "../../writes/outcome";
import { callMcpTool } from "./call-mcp-tool";
import { type Move, occasionOf, type ToolCall } from "./next-move";

type Outcome = CallOutcome & { subject: string };

const TRUNCATED = "Your reply was cut off at its length limit, so this call was not run. Work in smaller steps.";

/** Runs one call, and records its result together with the files that it left. */
export async function callTool(
  session: RunSession,
  tools: Tool[],
  { call, truncated }: Extract<Move, { kind: "call_tool" }>,
): Promise<void> {
  const tool = tools.find(({ name }) => name === call.name);
  const granted = [...tools.map(({ name }) => name), ...grantedMcpNames(session.definition)];
  const raised: RaisedSignal[] = [];
  const startedAt = session.clock.workedMs;
  let outcome: Outcome;
  if (!granted.includes(call.name)) {
    const text = `You do not have this tool, so it was not run. Your tools: ${granted.join(", ") || "none"}.`;
    outcome = { subject: "", status: "denied", text };
  } else if (truncated) {
    outcome = { subject: "", status: "failed", text: TRUNCATED };
  } else {
    outcome = await execute(session, tool, call, raised);
  }
  if (tool?.files === "writes") {
    await session.checkpointFiles();
  }
  const text = maskedClip(outcome.text, limits.toolResultChars);
  await session.record(async (tx) => {
    const { id: runId, goalId } = session.run;
    for (const signal of raised) {
      enqueue(tx, signalRaisedJob, { signalId: newId("signal"), runId, signal }, { queue: goalId ?? runId });
    }
    return [{ kind: "tool", call_id: call.id, name: call.name, input: call.input, ...outcome, text }];
  }, session.clock.workedMs - startedAt);
}

/** A granted tool that is not built in is an MCP server's. */
async function execute(
  session: RunSession,
  tool: Tool | undefined,
  call: ToolCall,
  raised: RaisedSignal[],
): Promise<Outcome> {
  let subject = "";
  try {
    const input = parseInput(call.input);
    if (!tool) {
      subject = subjectOf(JSON.stringify(input));
      return { subject, ...(await callMcpTool(session, call, input)) };
    }
    const prepared = tool.prepare(input);
    subject = prepared.subject;
    return { subject, status: "succeeded", text: await prepared.run(contextFor(session, call, raised)) };
  } catch (error) {
    if (!isReinsError(error)) {
      throw error;
    }
    return { subject, status: "failed", text: error.message };
  }
}

function parseInput(text: string): unknown {
  try {
    return JSON.parse(text.trim() || "{}");
  } catch (error) {
    throw new ReinsError("invalid_input", `The input is not valid JSON, so the call was not run. ${messageOf(error)}`);
  }
}

function contextFor(session: RunSession, call: ToolCall, raised: RaisedSignal[]): ToolContext {
  const { run, signal } = session;
  const occasion = occasionOf(session.history);
  return {
    run,
    occasion,
    inputText: call.input,
    signal,
    workspace: () => session.workspace(),
    raise: (one) => raised.push(one),
    async runCommand(script) {
      const commander = session.commander(signal);
      const workspace = await session.workspace();
      return runInWorkspace(commander, workspace, script, await clearCommand(commander, occasion, script));
    },
    async ask(text) {
      if (run.simulation) {
        return "This is a simulation, so nobody was asked. Use your best judgement, and say what you assumed.";
      }
      const { answer } = await answerTo({ askerId: run.id, key: occasion, kind: "question", text });
      return answer ?? "";
    },
  };
}
