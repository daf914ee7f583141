import { z } from "zod";
import { limits } from "@/lib/base/limits";
import { queryInteger } from "@/lib/base/pages";
import { failureKind } from "@/lib/runs/failures";

export const grouping = z.enum(["agent", "revision", "model"]);

export const insightsQuery = z.strictObject({
  days: queryInteger(
    1,
    limits.insightDays,
    `Give a whole number, from 1 to the limit of ${limits.insightDays} days`,
  ).default(30),
  until: z.iso
    .date("Give a date such as 2027-01-31")
    .refine((day) => day >= "2000", "Give a date in 2000 or later")
    .optional()
    .describe("The period's last day, in UTC. Today, if left out"),
  by: grouping.default("agent"),
});

export const failureCause = z.enum([...failureKind.options, "required_checks"]);

const ratio = z.object({ count: z.number(), of: z.number(), rate: z.number().nullable() });

const figures = z.object({
  runs: z.number(),
  scripted_runs: z.number(),
  acceptance: ratio.describe("Proposals accepted, of those judged"),
  first_pass: ratio.describe("The same, counting only each task's first proposal"),
  landed: z.number().describe("Changes that reached the candidate or the target branch"),
  reverts: ratio.describe("Changes reverted, of those landed"),
  spent_usd: z.number().nullable().describe("Null if the cost of any run is unknown"),
  unknown_cost_runs: z.number(),
  cost_per_landed_usd: z.number().nullable().describe("Null if nothing landed, or the spend is unknown"),
  waits: z
    .object({ count: z.number(), median_ms: z.number().nullable(), total_ms: z.number() })
    .describe("From a proposal to a person's first verdict, and from a question to its answer"),
  failures: z.array(z.object({ cause: failureCause, count: z.number() })).describe("Most frequent first"),
});

const spend = z.object({
  spent_usd: z.number().nullable().describe("Null if the cost of any call is unknown"),
  counted_usd: z.number().describe("What counts against a cap"),
});

const cap = spend.extend({
  agent_id: z.string().nullable().describe("Null for the whole instance"),
  period: z.enum(["day", "month"]),
  cap_usd: z.number(),
});

export const insightsView = z.object({
  by: grouping,
  total: figures,
  groups: z.array(figures.extend({ name: z.string() })).describe("Most runs first"),
  days: z.array(spend.extend({ day: z.iso.date(), acceptance: ratio, first_pass: ratio })).describe("Oldest first"),
  caps: z.array(cap).describe("Today's and this month's, whatever the period. Fullest first"),
});

export type Grouping = z.infer<typeof grouping>;
export type InsightsQuery = z.infer<typeof insightsQuery>;
export type FailureCause = z.infer<typeof failureCause>;
export type Ratio = z.infer<typeof ratio>;
export type Figures = z.infer<typeof figures>;
export type Cap = z.infer<typeof cap>;
export type Insights = z.infer<typeof insightsView>;
