import type { Actor } from "@/lib/access/actor";
import { can, roleNeeded } from "@/lib/access/roles";
import { ReinsError } from "@/lib/base/errors";
import type { Reader } from "@/lib/platform/db/connection";
import { fromJson } from "@/lib/platform/db/stored";
import type { Tx } from "@/lib/platform/db/transact";
import { append } from "@/lib/platform/events/log";
import { loadInstanceSettings } from "@/lib/projects/instance-settings";
import { loadProject } from "@/lib/projects/project";
import { type GoalOverrides, type GoalSettings, type ReviewPolicy, resolveSettings } from "@/lib/projects/settings";
import type { Goal } from "@/prisma/generated/client";
import { overridesOf, settingsOf, updateGoal } from "./goal";
import type { Task } from "./tasks";
import { storedPlan } from "./views";

const strictness: Record<ReviewPolicy, number> = { agent_approval: 0, hybrid: 1, human_required: 2 };

/** The first setting in which `given` lets work land more easily than `floor` does. */
function looserSetting(given: GoalSettings, floor: GoalSettings): keyof GoalSettings | undefined {
  const gates = (["task", "workspace"] as const).flatMap((gate): [keyof GoalSettings, boolean][] => {
    const policy = `${gate}_review_policy` as const;
    const timeout = `${gate}_review_hybrid_timeout_minutes` as const;
    return [
      [policy, strictness[given[policy]] < strictness[floor[policy]]],
      [timeout, given[policy] === "hybrid" && floor[policy] === "hybrid" && given[timeout] < floor[timeout]],
      ["reviewer_agent_id", given[policy] !== "human_required" && given.reviewer_agent_id !== floor.reviewer_agent_id],
    ];
  });
  const kept = (["require_build", "require_tests", "review_plan", "rai_agent_id", "rubberduck_agent_id"] as const).map(
    (name): [keyof GoalSettings, boolean] => [name, Boolean(floor[name]) && given[name] !== floor[name]],
  );
  const target: [keyof GoalSettings, boolean] = ["target", floor.target === "candidate" && given.target === "direct"];
  return [...gates, ...kept, target].find(([, isLooser]) => isLooser)?.[0];
}

function refuseIfLooser(actor: Actor, field: string, given: GoalSettings, floor: GoalSettings): void {
  const name = can(actor.roles, "projects.manage") ? undefined : looserSetting(given, floor);
  if (name) {
    const message = `${field}.${name}: This is looser than the gate that is set. ${roleNeeded("projects.manage")}`;
    throw new ReinsError("forbidden", message);
  }
}

export type Asked = { settings?: GoalOverrides | undefined; tasks?: Task[] | undefined };

/** Anyone may ask for a stricter gate than `floor`, for a goal or for one of its tasks. Only an admin may ask for a looser one. */
export function refuseLooser(actor: Actor, floor: GoalSettings, { settings = {}, tasks = [] }: Asked): void {
  refuseIfLooser(actor, "settings", resolveSettings(floor, settings), floor);
  for (const [index, task] of tasks.entries()) {
    if (task.settings) {
      refuseIfLooser(actor, `tasks[${index}].settings`, resolveSettings(floor, settings, task.settings), floor);
    }
  }
}

/** A task with a policy of its own still takes its reviewer and its countdown from the goal, so each is checked too. */
export async function refuseLooserAmendment(
  reader: Reader,
  actor: Actor,
  goal: Goal,
  settings: GoalOverrides = {},
): Promise<void> {
  const floor = settingsOf(goal);
  const units = await reader.unit.findMany({
    where: { goalId: goal.id },
    select: { settings: true, plan: true },
    distinct: ["settings", "plan"],
  });
  const layers = units.flatMap((unit) => {
    const own = overridesOf(unit);
    const planned = unit.plan === null ? [] : fromJson(storedPlan, unit.plan);
    return [own, ...planned.flatMap((task) => (task.settings ? { ...own, ...task.settings } : []))];
  });
  for (const own of [{}, ...layers]) {
    refuseIfLooser(actor, "settings", resolveSettings(floor, settings, own), resolveSettings(floor, own));
  }
}

/** `given`, with the project's value wherever that is the stricter. `fields` says what changed. */
export async function heldToProject(
  reader: Reader,
  projectId: string,
  given: GoalSettings,
): Promise<{ settings: GoalSettings; fields: string[] }> {
  const floor = resolveSettings(await loadInstanceSettings(reader), (await loadProject(reader, projectId)).settings);
  const fields: string[] = [];
  let settings = given;
  for (let name = looserSetting(settings, floor); name; name = looserSetting(settings, floor)) {
    settings = { ...settings, [name]: floor[name] };
    fields.push(`${name} = ${floor[name] ?? null}`);
  }
  return { settings, fields };
}

/** An ended goal's gates may be looser than its project's are now, and only an admin may reopen it with those. */
export async function tightenToProject(tx: Tx, actor: Actor, goal: Goal): Promise<Goal> {
  if (goal.projectId === null || can(actor.roles, "projects.manage")) {
    return goal;
  }
  const { settings, fields } = await heldToProject(tx, goal.projectId, settingsOf(goal));
  if (fields.length === 0) {
    return goal;
  }
  append(tx, { stream: goal.id, by: actor }, { type: "goal.edited", data: { fields } });
  return updateGoal(tx, goal, { settings: JSON.stringify(settings) });
}
