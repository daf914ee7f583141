import { z } from "zod";
import { llmChoice } from "@/lib/agents/llm-choice";
import { closedObject } from "@/lib/base/closed-object";
import { limits } from "@/lib/base/limits";
import { prompt } from "@/lib/base/text";

export const strategy = z.enum(["multi_model", "architecture", "library", "product"]);

/** How a fork differs from what it is forked from. */
export const variation = closedObject({
  agent_id: z.string().trim().optional(),
  llm: llmChoice.optional(),
  constraint: prompt.optional(),
});

export type Variation = z.output<typeof variation>;

export const experiment = closedObject({
  strategy,
  forks: z
    .array(variation)
    .min(2, "Give at least two forks")
    .max(limits.forksPerExperiment, `Keep within the limit of ${limits.forksPerExperiment} forks in an experiment`),
});

export type Experiment = z.output<typeof experiment>;
