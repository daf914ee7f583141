import type { Actor } from "@/lib/access/actor";
import { requireAgents } from "@/lib/agents/revisions";
import { drawRoute, keptRevision, loadServing } from "@/lib/agents/routing";
import { found, ReinsError } from "@/lib/base/errors";
import { db, type Reader } from "@/lib/platform/db/connection";
import { transact } from "@/lib/platform/db/transact";
import { tryGit } from "@/lib/platform/git/run-git";
import { loadProject } from "@/lib/projects/project";
import { fetchTarget, storeOf } from "@/lib/projects/store";
import { roleOutsideGoal } from "@/lib/tools/toolset";
import type { Run } from "@/prisma/generated/client";
import { queueRun } from "./queue-run";
import type { NewRun } from "./schema";

export async function loadRun(reader: Reader, id: string): Promise<Run> {
  return found(await reader.run.findUnique({ where: { id } }), "run", id);
}

/** A run outside any goal. It keeps its diff and proposes nothing. */
export async function startSingleRun(actor: Actor, given: NewRun): Promise<Run> {
  const { agent_id, input, simulation, project_id } = given;
  await requireAgents(db(), { agent_id });
  const baseCommit = await baseOf(given);
  return transact(async (tx) => {
    const agent = await loadServing(tx, agent_id);
    const route = simulation ? { revision: await keptRevision(tx, agent) } : await drawRoute(tx, agent);
    return queueRun(tx, {
      ...route,
      role: roleOutsideGoal(route.revision.definition),
      input,
      simulation,
      projectId: project_id ?? null,
      baseCommit,
      startedById: actor.id,
      by: actor,
    });
  });
}

export async function baseOf({
  project_id,
  base_commit,
}: Pick<NewRun, "project_id" | "base_commit">): Promise<string | null> {
  if (project_id === undefined) {
    if (base_commit !== undefined) {
      throw new ReinsError("invalid_input", "base_commit: Give project_id too, or leave this out.");
    }
    return null;
  }
  const tip = await fetchTarget(await loadProject(db(), project_id));
  if (base_commit === undefined) {
    return tip;
  }
  const { stdout } = await tryGit(["cat-file", "-t", base_commit], { gitDir: storeOf(project_id) });
  if (stdout.toString().trim() !== "commit") {
    throw new ReinsError(
      "invalid_input",
      `base_commit: The target branch of "${project_id}" has no commit ${base_commit}.`,
    );
  }
  return base_commit;
}

/** Goes on from a stopped run's last checkpoint, under the revision that is stable now and so under its current limits. */
export function continueRun(actor: Actor, id: string): Promise<Run> {
  return transact(async (tx) => {
    const stopped = await loadRun(tx, id);
    if (stopped.goalId !== null) {
      throw new ReinsError("conflict", "This run belongs to a goal. Retry its unit instead.");
    }
    if ((stopped.status !== "failed" && stopped.status !== "cancelled") || stopped.output !== null) {
      throw new ReinsError("conflict", "Only a run that was stopped before its end can be continued.");
    }
    if (stopped.releaseId !== null || stopped.replayId !== null) {
      throw new ReinsError("conflict", "This run is evidence about one revision. Start another instead.");
    }
    // Outside a goal no coordinator heeds a run's end, so this is the one thing that acts on it.
    const { count } = await tx.run.updateMany({ where: { id, heeded: false }, data: { heeded: true } });
    if (count === 0) {
      throw new ReinsError("conflict", "This run has been continued already. Follow the run that goes on from it.");
    }
    const { role, input, simulation, projectId, baseCommit } = stopped;
    const revision = await keptRevision(tx, await loadServing(tx, stopped.agentId));
    return queueRun(tx, {
      role,
      revision,
      input,
      simulation,
      projectId,
      baseCommit,
      startedById: actor.id,
      by: actor,
      continues: stopped,
    });
  });
}
