import { isReinsError, messageOf, ReinsError } from "@/lib/base/errors";
import { newId } from "@/lib/base/ids";
import { limits } from "@/lib/base/limits";
import type { RaisedSignal } from "@/lib/base/steering";
import { clip } from "@/lib/base/text";
import { enqueue } from "@/lib/platform/jobs/enqueue";
import { maskSecrets } from "@/lib/platform/masking";
import type { Tool, ToolContext } from "@/lib/tools/tool";
import { clearCommand, runInWorkspace } from "../../commands";
import { signalRaisedJob } from "../../jobs";
import { answerTo } from "../../questions";
import type { StepOf } from "../../schema";
import type { RunSession } from "../../session";
import type { Move, ToolCall } from "./next-move";

type Outcome = Pick<StepOf<"tool">, "subject" | "status" | "text">;

const TRUNCATED = "Your reply was cut off at its length limit, so this call was not run. Work in smaller steps.";

/** Runs one call, and records its result together with the files that it left. */
export async function callTool(
  session: RunSession,
  tools: Tool[],
  { call, truncated }: Extract<Move, { kind: "call_tool" }>,
): Promise<void> {
  const tool = tools.find(({ name }) => name === call.name);
  const raised: RaisedSignal[] = [];
  const startedAt = session.clock.workedMs;
  let outcome: Outcome;
  if (!tool) {
    const offered = tools.map(({ name }) => name).join(", ") || "none";
    outcome = {
      subject: "",
      status: "denied",
      text: `You do not have this tool, so it was not run. Your tools: ${offered}.`,
    };
  } else if (truncated) {
    outcome = { subject: "", status: "failed", text: TRUNCATED };
  } else {
    outcome = await execute(tool, call, contextFor(session, call, raised));
  }
  if (tool?.files === "writes") {
    await session.checkpointFiles();
  }
  const text = clip(maskSecrets(outcome.text), limits.toolResultChars);
  await session.record(async (tx) => {
    const { id: runId, goalId } = session.run;
    for (const signal of raised) {
      enqueue(tx, signalRaisedJob, { signalId: newId("signal"), runId, signal }, { queue: goalId ?? runId });
    }
    return [{ kind: "tool", call_id: call.id, name: call.name, input: call.input, ...outcome, text }];
  }, session.clock.workedMs - startedAt);
}

async function execute(tool: Tool, call: ToolCall, context: ToolContext): Promise<Outcome> {
  let subject = "";
  try {
    const prepared = tool.prepare(parseInput(call.input));
    subject = prepared.subject;
    return { subject, status: "succeeded", text: await prepared.run(context) };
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
  const { run, signal, history } = session;
  const occasion = `step-${history.length}`;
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
