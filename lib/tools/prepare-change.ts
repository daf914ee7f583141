import { messageOf, ReinsError } from "@/lib/base/errors";
import { db } from "@/lib/platform/db/connection";
import { parseObject } from "@/lib/undo/exact-json";
import { draftChange, storeChange } from "@/lib/undo/prepare-change";
import { type NewChange, newChange } from "@/lib/undo/schema";
import { defineTool } from "./tool";

export const prepareChangeTool = defineTool({
  name: "prepare_change",
  description:
    "Prepares a change to registered resources, one step for each, for a person to review. It writes nothing: " +
    "a person may apply it later, or never. Read each resource first, and do not say that the change has been made.",
  input: newChange,
  files: "none",
  subject: ({ title }) => title,
  async run(_input, { run, occasion, inputText, signal }) {
    const call = { runId: run.id, runKey: occasion };
    const earlier = await db().change.findUnique({ where: { runId_runKey: call } });
    if (earlier) {
      return prepared(earlier.id);
    }
    const draft = await draftChange(withExactNumbers(inputText), signal);
    if (run.simulation) {
      return "The change is valid. This is a simulation, so it was not stored and nobody will review it.";
    }
    const author = { ...call, preparedBy: run.agentId, goalId: run.goalId, scripted: run.scripted };
    return prepared((await storeChange(draft, author)).id);
  },
});

function withExactNumbers(inputText: string): NewChange {
  try {
    return newChange.parse(parseObject(inputText));
  } catch (error) {
    throw new ReinsError("invalid_input", `The input could not be read: ${messageOf(error)}.`);
  }
}

function prepared(id: string): string {
  return `Prepared ${id}. Nothing has been written. It waits in the inbox for a person.`;
}
