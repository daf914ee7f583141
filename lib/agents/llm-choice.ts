import type { z } from "zod";
import { llm } from "./definition";

/** Another model for an agent. What is left out stays as the agent has it. */
export const llmChoice = llm.extend({
  provider: llm.shape.provider.optional(),
  max_tokens: llm.shape.max_tokens.unwrap().optional(),
});

export type LlmChoice = z.infer<typeof llmChoice>;
