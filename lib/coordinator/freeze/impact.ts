import { z } from "zod";
import { loadServing } from "@/lib/agents/routing";
import { oneLine } from "@/lib/base/text";
import { db, type Reader } from "@/lib/platform/db/connection";
import { isLanding } from "@/lib/proposals/proposal";
import { runStates } from "@/lib/runs/states";
import type { Proposal, Run } from "@/prisma/generated/client";
import { involves } from "../landing-queue";

const INPUT_CHARS = 80;

const affected = z.object({
  id: z.string(),
  goal_id: z.string().nullable(),
  title: z.string(),
  owner: z.string().describe("The name of the person whose work it is"),
});

export const impact = z.object({
  runs: z.array(affected).describe("Those that a freeze would cancel"),
  landings: z.array(affected).describe("The proposals that it would hold"),
});

export function activeRuns(reader: Reader, agentId: string): Promise<Run[]> {
  return reader.run.findMany({ where: { status: { in: runStates.open }, agentId }, orderBy: { id: "asc" } });
}

/** Those on their way with no person's approval. One whose push has begun is past stopping. */
export async function unattendedLandings(reader: Reader, agentId: string): Promise<Proposal[]> {
  const landings: Proposal[] = [];
  for (const proposal of await reader.proposal.findMany({
    where: { status: "approved", byAgent: true, waitingOn: null },
  })) {
    if (!isLanding(proposal) && (await involves(reader, proposal, { id: agentId }))) {
      landings.push(proposal);
    }
  }
  return landings;
}

export async function impactOf(agentId: string): Promise<z.infer<typeof impact>> {
  await loadServing(db(), agentId);
  const runs = await activeRuns(db(), agentId);
  const landings = await unattendedLandings(db(), agentId);
  const goals = await db().goal.findMany({
    where: { id: { in: [...runs, ...landings].flatMap(({ goalId }) => goalId ?? []) } },
    select: { id: true, title: true, ownerId: true },
  });
  const people = await db().user.findMany({ select: { id: true, name: true } });
  const show = (id: string, goalId: string | null, title: string, startedById?: string): z.infer<typeof affected> => {
    const goal = goals.find((one) => one.id === goalId);
    const owner = people.find((person) => person.id === (goal?.ownerId ?? startedById));
    return { id, goal_id: goalId, title: goal?.title ?? title, owner: owner?.name ?? "" };
  };
  return {
    runs: runs.map((run) => show(run.id, run.goalId, oneLine(run.input.slice(0, INPUT_CHARS)), run.startedById)),
    landings: landings.map((proposal) => show(proposal.id, proposal.goalId, proposal.title)),
  };
}
