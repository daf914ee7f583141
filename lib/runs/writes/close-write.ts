import type { Definition } from "@/lib/agents/definition";
import type { Tx } from "@/lib/platform/db/transact";
import { grantedMcpNames } from "@/lib/tools/mcp/granted-tools";
import type { Run } from "@/prisma/generated/client";
import type { PastStep } from "../history";
import { writeStep } from "../write-step";
import { giveUpOn } from "./ledger";
import { outcomeOf, subjectOf } from "./outcome";

/**
 * A run can be stopped between a write and its step. This adds the step to `history`, so that the proof, the transcript
 * and any run that continues the conversation all know that the call was sent.
 */
export async function closeWrite(tx: Tx, run: Run, definition: Definition, history: PastStep[]): Promise<void> {
  const where = { runId_position: { runId: run.id, position: history.length } };
  const open = grantedMcpNames(definition).length > 0 ? await tx.toolWrite.findUnique({ where }) : null;
  if (open) {
    const { callId, tool, input } = open;
    const call = { call_id: callId, name: tool, input, subject: subjectOf(input) };
    history.push(
      await writeStep(tx, run, history, { kind: "tool", ...call, ...outcomeOf(await giveUpOn(tx, open.id)) }),
    );
  }
}
