import type { Actor } from "@/lib/access/actor";
import { ReinsError } from "@/lib/base/errors";
import { cancelGoal } from "@/lib/coordinator/controls/goal-controls";
import { landingQueue } from "@/lib/coordinator/landing-queue";
import { goalStates } from "@/lib/goals/states";
import { ledgers } from "@/lib/models/budget/ledgers";
import { db, type Reader } from "@/lib/platform/db/connection";
import { type Tx, transact } from "@/lib/platform/db/transact";
import { agentStream, recordChange } from "@/lib/platform/events/log";
import { queueSettled } from "@/lib/platform/jobs/runner";
import { removeProject } from "@/lib/projects/remove-project";
import { canaryQueue } from "@/lib/releases/jobs";
import { cancelIfOpen } from "@/lib/runs/finish-run";
import { tidyHomes } from "@/lib/runs/harnesses/outside/homes";
import { runStates } from "@/lib/runs/states";
import { Branch } from "@/prisma/generated/enums";
import { SAMPLE } from "./cast";
import { dependentsOfSample } from "./dependents";
import { removeSampleDocument } from "./document";
import { removeNoticeboard } from "./noticeboard";
import { removeRepository } from "./repository";
import { readState, sampleAgentIds } from "./state";

type Holdings = Record<"projectIds" | "agentIds" | "goalIds" | "unitIds" | "runIds", string[]>;

const NAMED_DEPENDENTS = 5;

/** Removes whatever there is of the sample. Its runs stay, since their proofs are links in the chain. */
export async function removeSample(actor: Actor): Promise<void> {
  const steps = await dependentsOfSample();
  if (steps.length > 0) {
    const more = steps.length > NAMED_DEPENDENTS ? [`There are ${steps.length - NAMED_DEPENDENTS} more.`] : [];
    const advice = [...steps.slice(0, NAMED_DEPENDENTS), ...more].join(" ");
    throw new ReinsError("conflict", `Your own work depends on the sample, so nothing was removed. ${advice}`);
  }
  await stopWork(actor);
  const held = await holdingsOf(db());
  await Promise.all(queuesOf(held).map(queueSettled));
  await transact(async (tx) => {
    await deleteGoals(tx, held);
    await removeSampleDocument(tx);
    await deleteCast(tx, actor, held);
  });
  for (const id of held.projectIds) {
    await removeProject(actor, id);
  }
  await tidyHomes();
  await removeNoticeboard(actor);
  await removeRepository();
}

function idsOf(rows: { id: string }[]): string[] {
  return rows.map(({ id }) => id);
}

/** A finished goal in the sample's project goes with it, whoever wrote it: its commits are there and nowhere else. */
async function holdingsOf(reader: Reader): Promise<Holdings> {
  const select = { id: true };
  const agentIds = await sampleAgentIds(reader);
  const projectIds = idsOf(await reader.project.findMany({ where: { sample: true }, select }));
  const inProject = { projectId: { in: projectIds } };
  const loaded = { id: { in: (await readState(reader)).goalIds }, projectId: null };
  const goalIds = idsOf(await reader.goal.findMany({ where: { OR: [loaded, inProject] }, select }));
  const inGoals = { goalId: { in: goalIds } };
  const alone = { goalId: null, agentId: { in: agentIds } };
  const unitIds = idsOf(await reader.unit.findMany({ where: inGoals, select }));
  const runIds = idsOf(await reader.run.findMany({ where: { OR: [inGoals, inProject, alone] }, select }));
  return { projectIds, agentIds, goalIds, unitIds, runIds };
}

function queuesOf({ projectIds, goalIds, unitIds, runIds }: Holdings): string[] {
  const landings = [...projectIds, ...unitIds].flatMap((id) =>
    Object.values(Branch).map((branch) => landingQueue(id, branch)),
  );
  return [...goalIds, ...unitIds, ...runIds, ...landings];
}

async function stopWork(actor: Actor): Promise<void> {
  const { goalIds, runIds } = await holdingsOf(db());
  for (const { id } of await db().goal.findMany({ where: { id: { in: goalIds }, status: { in: goalStates.open } } })) {
    await cancelGoal(actor, id);
  }
  await transact(async (tx) => {
    for (const { id } of await tx.run.findMany({ where: { id: { in: runIds }, status: { in: runStates.open } } })) {
      await cancelIfOpen(tx, id, actor);
    }
  });
}

async function deleteGoals(tx: Tx, held: Holdings): Promise<void> {
  const { projectIds, goalIds, unitIds, runIds } = held;
  const streams = [...goalIds, ...runIds];
  await tx.run.updateMany({ where: { goalId: { in: goalIds } }, data: { goalId: null, unitId: null } });
  await tx.run.updateMany({
    where: { projectId: { in: projectIds } },
    data: { projectId: null, baseCommit: null, baseTree: null, headCommit: null, headTree: null },
  });
  await tx.job.deleteMany({ where: { queue: { in: queuesOf(held) } } });
  await tx.question.deleteMany({ where: { askerId: { in: [...unitIds, ...runIds] } } });
  await tx.note.deleteMany({ where: { unitId: { in: unitIds } } });
  await tx.viewedFile.deleteMany({ where: { unitId: { in: unitIds } } });
  await tx.proposal.deleteMany({ where: { goalId: { in: goalIds } } });
  await tx.ledger.deleteMany({ where: { id: { in: [...goalIds.map(ledgers.goal), ...unitIds.map(ledgers.unit)] } } });
  await tx.event.deleteMany({ where: { stream: { in: streams } } });
  await tx.stream.deleteMany({ where: { id: { in: streams } } });
  await tx.goal.deleteMany({ where: { id: { in: goalIds } } });
}

async function deleteCast(tx: Tx, actor: Actor, { agentIds }: Holdings): Promise<void> {
  await tx.job.deleteMany({ where: { queue: { in: agentIds.map(canaryQueue) } } });
  await tx.draw.deleteMany({ where: { agentId: { in: agentIds } } });
  await tx.event.deleteMany({ where: { stream: { in: agentIds.map(agentStream) } } });
  await tx.stream.deleteMany({ where: { id: { in: agentIds.map(agentStream) } } });
  await tx.tally.deleteMany({ where: { agentId: { in: agentIds } } });
  await tx.agent.deleteMany({ where: { id: { in: agentIds } } });
  await tx.provider.deleteMany({ where: { id: SAMPLE, kind: "scripted" } });
  await tx.setting.deleteMany({ where: { key: SAMPLE } });
  if (agentIds.length > 0) {
    recordChange(tx, actor, { kind: "sample", id: SAMPLE, action: "removed" });
  }
}
