import { z } from "zod";
import { plural } from "@/lib/base/text";
import { defineTool } from "./tool";

/** Only describes a task to the model. The coordinator validates the plan, so that a bad one costs an attempt. */
const task = z.record(z.string(), z.unknown()).meta({
  properties: {
    id: { type: "string", description: "Short and unique: letters, digits and hyphens" },
    title: { type: "string" },
    prompt: { type: "string", description: "All that the task's agent needs to know, and how to tell that it is done" },
    agent_id: { type: "string", description: "Leave out for the goal's default worker" },
    depends_on: { type: "array", items: { type: "string" }, description: "Ids of the tasks that must be done first" },
    compound: { type: "boolean", description: "True if the task needs a plan of its own" },
  },
  required: ["id", "title", "prompt"],
});

export const submitPlanTool = defineTool({
  name: "submit_plan",
  description: "Hands in the plan and ends your work. A plan given any other way does not count.",
  input: z.object({ tasks: z.array(task) }),
  files: "none",
  subject: ({ tasks }) => plural(tasks.length, "task"),
  run: async ({ tasks }) => `Handed in a plan of ${plural(tasks.length, "task")}.`,
});
