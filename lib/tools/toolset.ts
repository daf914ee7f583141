import type { Definition } from "@/lib/agents/definition";
import type { RunRole } from "@/prisma/generated/enums";
import { askHumanTool } from "./ask-human";
import { editFileTool } from "./edit-file";
import { listFilesTool } from "./list-files";
import { prepareChangeTool } from "./prepare-change";
import { raiseSignalTool } from "./raise-signal";
import { readFileTool } from "./read-file";
import { readResourceTool } from "./read-resource";
import { searchTool } from "./search";
import { shellTool } from "./shell";
import { submitPlanTool } from "./submit-plan";
import { submitReviewTool } from "./submit-review";
import type { Tool } from "./tool";
import { writeFileTool } from "./write-file";

const projectTools = [readFileTool, listFilesTool, searchTool, writeFileTool, editFileTool, shellTool];

export type Situation = { role: RunRole; projectId: string | null; goalId: string | null };

/** The tool through which a role hands in its answer. A worker's answer is its last reply. */
export function answerToolOf(role: RunRole): Tool | null {
  if (role === "worker") {
    return null;
  }
  return role === "planner" ? submitPlanTool : submitReviewTool;
}

/** No goal gives this run a role. A mission that requires an answer tool can be met only in the role that has it. */
export function roleOutsideGoal({ mission }: Definition): RunRole {
  const required = (mission?.acceptance ?? []).flatMap((check) => (check.type === "required_tool" ? check.tool : []));
  if (required.includes(submitPlanTool.name)) {
    return "planner";
  }
  return required.includes(submitReviewTool.name) ? "reviewer" : "worker";
}

/**
 * What the situation offers, narrowed by the definition and then by its mission. A tool that reaches outside git must be
 * named. The order is fixed, for the provider's cache.
 */
export function toolsFor({ tools, mission }: Definition, { role, projectId, goalId }: Situation): Tool[] {
  const offered = [
    ...(projectId ? projectTools : []),
    askHumanTool,
    ...(goalId && role === "worker" ? [raiseSignalTool] : []),
  ];
  const outside = role === "worker" ? [readResourceTool, prepareChangeTool] : [readResourceTool];
  const granted = [
    ...offered.filter(({ name }) => tools?.includes(name) ?? true),
    ...outside.filter(({ name }) => tools?.includes(name)),
  ].filter(({ name }) => mission?.limits.allowed_tools?.includes(name) ?? true);
  const answerTool = answerToolOf(role);
  return answerTool ? [...granted, answerTool] : granted;
}
