import { db } from "@/lib/platform/db/connection";
import type { Run, ToolWrite } from "@/prisma/generated/client";

type Intent = Pick<ToolWrite, "runId" | "lineId" | "tool" | "input">;
type Precedent = Pick<ToolWrite, "id" | "status" | "runId" | "lineId" | "input">;

/**
 * - `wait`: an earlier write may be this one, and nobody knows yet whether it happened.
 * - `skip`: an earlier attempt made this very write, and the agent has not been told.
 * - `ask`: an earlier write happened, and only a person can say whether this one repeats it.
 */
export type Ruling<Write> = { action: "wait" | "skip" | "ask"; write: Write } | { action: "send" };

/** The first unit, or run outside a goal, of the work that this run is an attempt at. */
export async function lineOf(run: Pick<Run, "id" | "unitId" | "parentStepId">): Promise<string> {
  if (run.unitId) {
    const { forkedFrom } = await db().unit.findUniqueOrThrow({
      where: { id: run.unitId },
      select: { forkedFrom: true },
    });
    return forkedFrom ? lineOf({ ...run, unitId: forkedFrom }) : run.unitId;
  }
  if (run.parentStepId) {
    return lineOf(await db().run.findFirstOrThrow({ where: { steps: { some: { id: run.parentStepId } } } }));
  }
  return run.id;
}

/**
 * A model words a call anew at each attempt, so within one line of work any write through the same tool counts. Outside
 * it only the same call does, while it is unknown or if this run has waited on it.
 */
export async function precedentsOf({ runId, lineId, tool, input }: Intent): Promise<ToolWrite[]> {
  const waits = await db().question.findMany({
    where: { askerId: runId, kind: "uncertain_write" },
    select: { key: true },
  });
  return db().toolWrite.findMany({
    where: {
      OR: [
        { lineId, tool, status: { in: ["sent", "unknown", "happened"] } },
        { lineId, tool, status: "answered", failed: false },
        { status: "unknown", tool, input },
        { id: { in: waits.map(({ key }) => key) }, status: "happened", tool, input },
      ],
    },
    orderBy: { id: "asc" },
  });
}

/** `told` holds the writes that the agent's own conversation says have happened. */
export function ruleOn<Write extends Precedent>(
  { runId, lineId, input }: Omit<Intent, "tool">,
  precedents: Write[],
  told: Set<string>,
): Ruling<Write> {
  const open = precedents.find(({ status }) => status === "sent" || status === "unknown");
  if (open) {
    return { action: "wait", write: open };
  }
  // An agent that has read a call's answer knows what it does in making the call again.
  const doubtful = precedents.filter(({ id, status }) => status === "happened" || !told.has(id));
  const same = doubtful.find((write) => write.input === input);
  if (same) {
    return { action: same.lineId === lineId && !told.has(same.id) ? "skip" : "ask", write: same };
  }
  // Attempts side by side would otherwise ask at every call of a tool that an admin has allowed.
  const hasBegun = precedents.some((write) => write.runId === runId && write.status === "answered");
  const untold = doubtful.find(({ id, status }) => !told.has(id) && (status === "happened" || !hasBegun));
  return untold ? { action: "ask", write: untold } : { action: "send" };
}
