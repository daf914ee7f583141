import { summariseAgents } from "@/lib/agents/views";
import { overridesOf } from "@/lib/goals/goal";
import { goalStates } from "@/lib/goals/states";
import { db } from "@/lib/platform/db/connection";
import { fromJson } from "@/lib/platform/db/stored";
import { loadInstanceSettings } from "@/lib/projects/instance-settings";
import { projectSettings } from "@/lib/projects/settings";
import { runStates } from "@/lib/runs/states";
import { SAMPLE } from "./cast";
import { repositoryPath } from "./repository";
import { readState, sampleAgentIds } from "./state";

/** What a person must do before the sample can go without breaking anything of theirs, a sentence each. */
export async function dependentsOfSample(): Promise<string[]> {
  const agentIds = await sampleAgentIds(db());
  return [
    ...(await agentsOnScript()),
    ...(await unfinishedGoals(agentIds)),
    ...(await unfinishedRuns(agentIds)),
    ...(await settingsInTheWay(agentIds)),
  ];
}

function naming(settings: object, agentIds: string[]): string[] {
  return Object.entries(settings).flatMap(([key, value]) => (agentIds.includes(value) ? [key] : []));
}

async function agentsOnScript(): Promise<string[]> {
  const own = await summariseAgents(await db().agent.findMany({ where: { sample: false }, omit: { yaml: true } }));
  return own.filter((agent) => agent.scripted).map(({ id }) => `Give the agent "${id}" another llm.provider.`);
}

async function unfinishedGoals(agentIds: string[]): Promise<string[]> {
  const { goalIds } = await readState(db());
  const goals = await db().goal.findMany({
    // A sample draft that was moved to another project has become the person's own.
    where: { status: { in: goalStates.open }, OR: [{ id: { notIn: goalIds } }, { project: { sample: false } }] },
    select: {
      title: true,
      settings: true,
      project: { select: { sample: true } },
      units: { select: { agentId: true, settings: true } },
    },
  });
  return goals
    .filter(
      (goal) =>
        goal.project?.sample ||
        goal.units.some(({ agentId }) => agentIds.includes(agentId ?? "")) ||
        [goal, ...goal.units].some((row) => naming(overridesOf(row), agentIds).length > 0),
    )
    .map(({ title }) => `Finish or cancel the goal "${title}".`);
}

async function unfinishedRuns(agentIds: string[]): Promise<string[]> {
  if ((await db().project.count({ where: { sample: true } })) === 0) {
    return [];
  }
  const runs = await db().run.findMany({
    where: { status: { in: runStates.open }, projectId: SAMPLE, goalId: null, agentId: { notIn: agentIds } },
    select: { id: true },
  });
  return runs.map(({ id }) => `Cancel the run ${id}, or let it end.`);
}

async function settingsInTheWay(agentIds: string[]): Promise<string[]> {
  const projects = await db().project.findMany({ where: { sample: false } });
  return [
    ...naming(await loadInstanceSettings(db()), agentIds).map((key) => `Change the instance's ${key}.`),
    ...projects.flatMap(({ id, repository, settings }) => {
      const keys = naming(fromJson(projectSettings, settings), agentIds);
      const fields = repository === repositoryPath() ? [...keys, "repository"] : keys;
      return fields.map((field) => `Change the ${field} of the project "${id}".`);
    }),
  ];
}
