import type { Actor } from "@/lib/access/actor";
import { agentNames, requireAgents } from "@/lib/agents/revisions";
import { ReinsError } from "@/lib/base/errors";
import { describeIssues } from "@/lib/base/issues";
import type { Reader } from "@/lib/platform/db/connection";
import { loadInstanceSettings } from "@/lib/projects/instance-settings";
import { loadProject, type Project } from "@/lib/projects/project";
import { defaultSettings, type GoalSettings, resolveSettings } from "@/lib/projects/settings";
import { requiredChecks } from "@/lib/proposals/gather-evidence";
import { checkExperiment } from "./forks";
import { refuseLooser } from "./looser-settings";
import type { NewGoal } from "./schema";
import { graphFaults } from "./task-graph";
import type { Budget, Task } from "./tasks";

function invalid(message: string): ReinsError {
  return new ReinsError("invalid_input", message);
}

/** Refuses a goal that could not run as written, and returns the settings that it would take if it started now. */
export async function checkGoal(reader: Reader, goal: NewGoal, author?: Actor): Promise<GoalSettings> {
  const { agent_id, plan, tasks, experiment, project_id } = goal;
  if ([agent_id !== undefined, plan, tasks, experiment].filter(Boolean).length !== 1) {
    throw invalid("Say who does the work with exactly one of agent_id, plan: true, tasks and experiment.");
  }
  if (project_id && (await reader.project.count({ where: { id: project_id } })) === 0) {
    throw invalid(`project_id: There is no project "${project_id}". Add it in Settings first.`);
  }
  const project = project_id ? await loadProject(reader, project_id) : null;
  const allAtOnce = { max_concurrency: Math.max(defaultSettings.max_concurrency, experiment?.forks.length ?? 0) };
  const inherited = resolveSettings(allAtOnce, await loadInstanceSettings(reader), project?.settings ?? {});
  if (author && project) {
    refuseLooser(author, inherited, goal);
  }
  const settings = resolveSettings(inherited, goal.settings ?? {});
  await requireAgents(reader, { agent_id });
  await checkSettings(reader, settings, project, agent_id === undefined && !experiment);
  if (plan && !settings.planner_agent_id) {
    throw invalid("settings.planner_agent_id: A goal with a plan needs a planner. Name one.");
  }
  if (tasks) {
    await checkTasks(reader, tasks, { settings, project, budget: goal.budget ?? {} });
  }
  if (experiment) {
    await checkExperiment(reader, experiment, settings);
  }
  return settings;
}

export type PlanContext = { settings: GoalSettings; project: Project | null; budget: Budget };

export async function checkTasks(
  reader: Reader,
  tasks: Task[],
  { settings, project, budget }: PlanContext,
): Promise<void> {
  const faults = graphFaults(tasks, {
    agents: await agentNames(reader),
    budget,
    workerAgentId: settings.worker_agent_id,
  });
  if (faults.length > 0) {
    throw invalid(describeIssues(faults.map(({ path, message }) => ({ path: ["tasks", ...path], message }))));
  }
  for (const [index, task] of tasks.entries()) {
    if (task.compound && settings.max_plan_depth > 1 && !settings.planner_agent_id) {
      throw invalid(`tasks[${index}].compound: Task "${task.id}" needs a planner. Set planner_agent_id.`);
    }
    if (task.settings) {
      await checkSettings(reader, resolveSettings(settings, task.settings), project, true, `tasks[${index}].settings`);
    }
  }
}

/** A gate that the team chose must be able to do its job. */
export async function checkSettings(
  reader: Reader,
  settings: GoalSettings,
  project: Project | null,
  hasTasks: boolean,
  field = "settings",
): Promise<void> {
  const named = Object.entries(settings).filter(([key]) => key.endsWith("_agent_id"));
  await requireAgents(reader, Object.fromEntries(named.map(([key, id]) => [`${field}.${key}`, String(id)])));
  if (!project) {
    return;
  }
  const policies = [settings.workspace_review_policy, ...(hasTasks ? [settings.task_review_policy] : [])];
  const byAgent = policies.find((policy) => policy !== "human_required");
  if (byAgent && !settings.reviewer_agent_id) {
    throw invalid(`${field}.reviewer_agent_id: The policy ${byAgent} needs a reviewer agent. Name one.`);
  }
  const check = requiredChecks(settings, project.settings).find(({ command }) => command === undefined);
  if (check) {
    throw invalid(
      `${field}.${check.setting}: The project "${project.id}" has no ${check.kind}_command. Set one first.`,
    );
  }
}
