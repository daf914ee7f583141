import { plural } from "@/lib/base/text";
import { db } from "@/lib/platform/db/connection";
import { describeMcpTools } from "@/lib/tools/mcp/granted-tools";
import { releaseConnections } from "@/lib/tools/mcp/run-connections";
import { answerToolOf, toolsFor } from "@/lib/tools/toolset";
import { RunFailure } from "../../failures";
import type { Completion } from "../../finish-run";
import { ownSteps } from "../../history";
import { deliverNotes, waitingNotes } from "../../notes";
import { Unanswered } from "../../questions";
import { Paused, type RunSession } from "../../session";
import { ProviderBusy } from "../../suspend-run";
import { askModel } from "./ask-model";
import { callTool } from "./call-tool";
import { nextMove } from "./next-move";
import { systemPrompt } from "./system-prompt";

const cutShort = {
  length: "The model's reply was cut off at its length limit. Raise llm.max_tokens.",
  filtered: "The provider's content filter stopped the reply.",
};

/** The built-in agent. */
export async function runBuiltIn(session: RunSession): Promise<Completion> {
  let resumes = false;
  try {
    return await converse(session);
  } catch (error) {
    resumes = error instanceof Unanswered || error instanceof ProviderBusy || error instanceof Paused;
    throw error;
  } finally {
    await releaseConnections(session.run.id, { keep: resumes });
  }
}

/** Each pass records a step, and turns, time and compactions are all capped. */
async function converse(session: RunSession): Promise<Completion> {
  const { definition, run, history } = session;
  const tools = toolsFor(definition, run);
  const described = [...tools, ...(await describeMcpTools(definition))];
  const prefix = { system: await systemPrompt(definition, run), tools: described };
  for (;;) {
    session.throwIfStopped();
    const steps = ownSteps(history);
    const move = nextMove(steps, answerToolOf(run.role)?.name);
    // A provider accepts nothing between a reply's calls and their results, so feedback waits for the last result.
    const notes = move.kind === "call_tool" ? [] : await waitingNotes(db(), run);
    if (notes.length > 0) {
      await deliverNotes(session, notes);
      continue;
    }
    switch (move.kind) {
      case "complete":
        return move.completion;
      case "cut_short":
        throw new RunFailure("model", cutShort[move.finish]);
      case "call_tool":
        await callTool(session, tools, move);
        break;
      case "ask_model":
        if (steps.filter((step) => step.kind === "reply").length >= definition.max_turns) {
          throw new RunFailure("turn_limit", `The run reached its limit of ${plural(definition.max_turns, "turn")}.`);
        }
        await askModel(session, prefix);
    }
  }
}
