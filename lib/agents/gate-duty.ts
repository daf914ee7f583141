import type { Actor } from "@/lib/access/actor";
import { can, roleNeeded } from "@/lib/access/roles";
import { ReinsError } from "@/lib/base/errors";
import type { Reader } from "@/lib/platform/db/connection";
import { fromJson } from "@/lib/platform/db/stored";
import { loadInstanceSettings } from "@/lib/projects/instance-settings";
import { type GoalOverrides, goalOverrides, projectSettings } from "@/lib/projects/settings";
import type { GoalStatus } from "@/prisma/generated/client";

type Holder = { place: string; settings: GoalOverrides };

const duties = [
  ["reviewer_agent_id", "reviewer"],
  ["rai_agent_id", "RAI agent"],
  ["rubberduck_agent_id", "Rubberduck agent"],
] as const;

const OPEN: GoalStatus[] = ["draft", "running", "waiting"];

/** Every set of settings in force that might name the agent. */
async function holdersOf(reader: Reader, agentId: string): Promise<Holder[]> {
  const mentions = { settings: { contains: JSON.stringify(agentId) } };
  const projects = await reader.project.findMany({ where: mentions, select: { id: true, settings: true } });
  const goals = await reader.goal.findMany({
    where: { status: { in: OPEN } },
    select: { title: true, settings: true, units: { where: mentions, select: { settings: true } } },
  });
  return [
    { place: "this instance", settings: await loadInstanceSettings(reader) },
    ...projects.map((row) => ({ place: `the project "${row.id}"`, settings: fromJson(projectSettings, row.settings) })),
    ...goals.flatMap((goal) =>
      [goal, ...goal.units].map((row) => ({
        place: `the goal "${goal.title}"`,
        settings: fromJson(goalOverrides, row.settings),
      })),
    ),
  ];
}

/** The gate that a saved edit would change at once, if any. With a stable release, only a release changes what serves. */
export async function gateDuty(reader: Reader, agentId: string): Promise<string | null> {
  if ((await reader.agent.count({ where: { id: agentId, stableRevision: { not: null } } })) > 0) {
    return null;
  }
  for (const { place, settings } of await holdersOf(reader, agentId)) {
    const duty = duties.find(([setting]) => settings[setting] === agentId);
    if (duty) {
      return `the ${duty[1]} of ${place}`;
    }
  }
  return null;
}

export async function refuseGateEdit(reader: Reader, actor: Actor, agentId: string): Promise<void> {
  const duty = can(actor.roles, "projects.manage") ? null : await gateDuty(reader, agentId);
  if (duty) {
    throw new ReinsError(
      "forbidden",
      `"${agentId}" is ${duty}, so an edit would change that gate. ${roleNeeded("projects.manage")} Once the agent has a stable release, a member can edit it.`,
    );
  }
}
