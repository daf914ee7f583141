import { z } from "zod";
import { closedObject } from "@/lib/base/closed-object";
import { slug } from "@/lib/base/ids";
import { defaults } from "@/lib/base/limits";
import { usd } from "@/lib/base/money";
import { promptText, title } from "@/lib/base/text";
import { harness, programOf } from "./harnesses/schema";
import { mission } from "./mission";

const trimmedSlug = z.string().trim().pipe(slug);

export const llm = closedObject({
  provider: trimmedSlug,
  model: title,
  max_tokens: z.int().min(1).max(1_000_000).default(defaults.maxOutputTokens),
  temperature: z.number().min(0).max(2).optional(),
});

export type Llm = z.output<typeof llm>;

/** A revision is the hash of this, so a field added here must be optional and have no default. */
export const definition = closedObject({
  id: trimmedSlug,
  name: title.optional(),
  description: z.string().trim().max(1000).optional(),
  llm: llm.optional(),
  harness: harness.optional(),
  system_prompt: promptText.default(""),
  max_turns: z.int().min(1).max(1000).default(defaults.maxTurns),
  /** Absent means every tool that the run can use. */
  tools: z.array(z.string().trim(), "Give a list of tools, or [] for none").max(100).optional(),
  max_daily_cost_usd: usd.optional(),
  max_monthly_cost_usd: usd.optional(),
  mission: mission.optional(),
})
  .refine((read) => read.llm ?? read.harness, { path: ["llm"], error: "This is required, or else a harness" })
  .refine((read) => !(read.llm && read.harness), {
    path: ["harness"],
    error: "An outside agent chooses its own model. Remove either llm or harness",
  });

export type Definition = z.output<typeof definition>;

/** For code that only the built-in agent reaches. */
export function llmOf({ id, llm }: Definition): Llm {
  if (!llm) {
    throw new Error(`The agent "${id}" has a harness, and so no model that Reins calls.`);
  }
  return llm;
}

/** What does an agent's work. For an outside agent that is its kind of harness and its program. */
export function engineOf(given: Definition): { provider: string; model: string } {
  const { provider, model } = given.harness
    ? { provider: given.harness.kind, model: programOf(given.harness) }
    : llmOf(given);
  return { provider, model };
}
