import { db } from "@/lib/platform/db/connection";
import type { Run, ToolWrite } from "@/prisma/generated/client";

type Precedent = Pick<ToolWrite, "id" | "status" | "input">;

/**
 * - `wait`: an earlier write may be this one, and nobody knows yet whether it happened.
 * - `skip`: this very write happened, and the agent has not been told.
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

/** A model words a call anew at each attempt, so within one line of work any write through the same tool counts. */
export function precedentsOf({
  lineId,
  tool,
  input,
}: Pick<ToolWrite, "lineId" | "tool" | "input">): Promise<ToolWrite[]> {
  return db().toolWrite.findMany({
    where: {
      OR: [
        { lineId, tool, status: { in: ["sent", "unknown", "happened"] } },
        { status: "unknown", tool, input },
      ],
    },
    orderBy: { id: "asc" },
  });
}

/** `told` holds the writes that the agent's own conversation says have happened. */
export function ruleOn<Write extends Precedent>(input: string, precedents: Write[], told: Set<string>): Ruling<Write> {
  const open = precedents.find(({ status }) => status !== "happened");
  if (open) {
    return { action: "wait", write: open };
  }
  const same = precedents.find((write) => write.input === input);
  if (same) {
    return { action: told.has(same.id) ? "ask" : "skip", write: same };
  }
  const untold = precedents.find(({ id }) => !told.has(id));
  return untold ? { action: "ask", write: untold } : { action: "send" };
}
