import { found } from "@/lib/base/errors";
import { newId } from "@/lib/base/ids";
import type { Reader } from "@/lib/platform/db/connection";
import { execute } from "@/lib/platform/db/driver";
import { type Change, findRow, findRows, insertRows, updateRow } from "@/lib/platform/db/rows";
import type { Tx } from "@/lib/platform/db/transact";
import { append, type Origin } from "@/lib/platform/events/log";
import { maskSecrets } from "@/lib/platform/masking";
import type { GoalSettings } from "@/lib/projects/settings";
import { Prisma, type Unit, type UnitStatus } from "@/prisma/generated/client";
import { budgetColumns, overridesOf } from "./goal";
import { unitStates } from "./states";
import type { Task } from "./tasks";

export type UnitChange = Change<"Unit">;

export async function loadUnit(reader: Reader, id: string): Promise<Unit> {
  return found(await findRow(reader, "Unit", { id }), "unit", id);
}

/** A unit's reason and wait belong to its status, so each move states them anew. */
export async function moveUnit(
  tx: Tx,
  unit: Unit,
  status: UnitStatus,
  change: UnitChange = {},
  by?: Origin,
): Promise<Unit> {
  if (status !== unit.status) {
    unitStates.check(unit.status, status);
  }
  const { id, version, goalId } = unit;
  const reason = change.reason ? maskSecrets(change.reason) : null;
  const stated = { waitsFor: null, ...change, reason, status, version: version + 1, updatedAt: new Date() };
  const moved = await updateRow(tx, "Unit", { id, version }, stated);
  if (!moved) {
    throw new Error(`Unit ${id} has changed since it was read.`);
  }
  if (status !== unit.status || reason !== unit.reason) {
    append(tx, { stream: goalId, unitId: id, by }, { type: "unit.status", data: { status, reason } });
  }
  if ((status === "done") !== (unit.status === "done")) {
    await tellDependents(tx, moved);
  }
  return moved;
}

/** They wait for a unit only while it is not done, and their working time starts no earlier than its own ends. */
async function tellDependents(tx: Tx, { id, status, startsAtMs, workedMs, updatedAt }: Unit): Promise<void> {
  const [unmet, endsAtMs] = status === "done" ? [-1, startsAtMs + workedMs] : [1, 0];
  const update = Prisma.sql`
    UPDATE "Unit" SET unmet = unmet + ${unmet}, "updatedAt" = ${updatedAt},
      "startsAtMs" = CASE WHEN "startsAtMs" < ${endsAtMs} THEN ${endsAtMs} ELSE "startsAtMs" END
    WHERE id IN (SELECT "unitId" FROM "Dependency" WHERE "dependsOnId" = ${id})`;
  await execute(tx, update);
}

/** Those of the blocked units whose last run a cost or time budget stopped. */
export async function stoppedByBudget<Row extends Pick<Unit, "status" | "runId">>(
  reader: Reader,
  units: Row[],
): Promise<Row[]> {
  const blocked = units.filter(({ status }) => status === "blocked");
  const runs = await reader.run.findMany({
    where: { id: { in: blocked.flatMap(({ runId }) => runId ?? []) }, failure: { in: ["budget", "time_limit"] } },
    select: { id: true },
  });
  const stopped = new Set<string | null>(runs.map(({ id }) => id));
  return blocked.filter(({ runId }) => stopped.has(runId));
}

export async function dependentIds(reader: Reader, unitId: string): Promise<string[]> {
  const edges = await reader.dependency.findMany({ where: { dependsOnId: unitId } });
  return edges.map((edge) => edge.unitId);
}

/** Asked of the edges, since a filter on a unit's relations makes the database read every unit. */
export async function dependencyIds(reader: Reader, unitIds: string[]): Promise<string[]> {
  const edges = await findRows(reader, "Dependency", { unitId: unitIds });
  return edges.map((edge) => edge.dependsOnId);
}

/** Adds a validated list of tasks under `parent`, in two writes however many there are. */
export async function addChildren(tx: Tx, parent: Unit, tasks: Task[], settings: GoalSettings): Promise<void> {
  const ids = new Map(tasks.map((task) => [task.id, newId("unit")]));
  const idOf = (key: string): string => found(ids.get(key), "task", key);
  const depth = parent.depth + 1;
  const inherited = overridesOf(parent);
  const units = tasks.map((task): Prisma.UnitCreateManyInput => {
    const isPlanned = task.compound === true && depth < settings.max_plan_depth;
    return {
      id: idOf(task.id),
      goalId: parent.goalId,
      parentId: parent.id,
      status: "pending",
      kind: isPlanned ? "plan" : "task",
      key: task.id,
      depth,
      title: task.title ?? task.id,
      prompt: task.prompt,
      agentId: isPlanned ? settings.planner_agent_id : (task.agent_id ?? settings.worker_agent_id),
      settings: JSON.stringify({ ...inherited, ...task.settings }),
      unmet: new Set(task.depends_on).size,
      startsAtMs: parent.startsAtMs + parent.workedMs,
      ...budgetColumns(task.budget),
    };
  });
  const edges = tasks.flatMap((task) =>
    [...new Set(task.depends_on)].map((key) => ({ unitId: idOf(task.id), dependsOnId: idOf(key) })),
  );
  await tx.unit.createMany({ data: units });
  await insertRows(tx, "Dependency", edges);
}
