import { z } from "zod";
import { closedObject } from "@/lib/base/closed-object";
import { slug } from "@/lib/base/ids";
import { defaults } from "@/lib/base/limits";
import { usd } from "@/lib/base/money";
import { promptText, title } from "@/lib/base/text";
import { mission } from "./mission";

const trimmedSlug = z.string().trim().pipe(slug);

export const definition = closedObject({
  id: trimmedSlug,
  name: title.optional(),
  description: z.string().trim().max(1000).optional(),
  llm: closedObject({
    provider: trimmedSlug,
    model: title,
    max_tokens: z.int().min(1).max(1_000_000).default(defaults.maxOutputTokens),
    temperature: z.number().min(0).max(2).optional(),
  }),
  system_prompt: promptText.default(""),
  max_turns: z.int().min(1).max(1000).default(defaults.maxTurns),
  /** Absent means every tool that the run can use. */
  tools: z.array(z.string().trim(), "Give a list of tools, or [] for none").max(100).optional(),
  max_daily_cost_usd: usd.optional(),
  max_monthly_cost_usd: usd.optional(),
  mission: mission.optional(),
});

export type Definition = z.output<typeof definition>;
