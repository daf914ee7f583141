import type { Actor } from "@/lib/access/actor";
import { can, roleNeeded } from "@/lib/access/roles";
import { ReinsError } from "@/lib/base/errors";
import { type GoalOverrides, type GoalSettings, type ReviewPolicy, resolveSettings } from "@/lib/projects/settings";
import type { Task } from "./tasks";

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

export type Asked = { settings?: GoalOverrides | undefined; tasks?: Task[] | undefined };

/** Anyone may ask for a stricter gate than `floor`, for a goal or for one of its tasks. Only an admin may ask for a looser one. */
export function refuseLooser(actor: Actor, floor: GoalSettings, { settings = {}, tasks = [] }: Asked): void {
  const layers = [
    { field: "settings", overrides: {} },
    ...tasks.flatMap((task, index) =>
      task.settings ? { field: `tasks[${index}].settings`, overrides: task.settings } : [],
    ),
  ];
  for (const { field, overrides } of can(actor.roles, "projects.manage") ? [] : layers) {
    const name = looserSetting(resolveSettings(floor, settings, overrides), floor);
    if (name) {
      const message = `${field}.${name}: This is looser than the gate that is set. ${roleNeeded("projects.manage")}`;
      throw new ReinsError("forbidden", message);
    }
  }
}
