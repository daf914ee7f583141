import { z } from "zod";
import { closedObject } from "@/lib/base/closed-object";
import { defaults, limits } from "@/lib/base/limits";
import { usd } from "@/lib/base/money";
import { evidenceView } from "../replays/schema";

export const newBacktest = closedObject({
  id: z.string(),
  inputs: z
    .int()
    .min(1)
    .max(limits.inputsPerBacktest, `Keep it within the limit of ${limits.inputsPerBacktest} inputs`)
    .default(defaults.backtestInputs)
    .describe("How many of the agent's last real inputs to replay"),
  max_cost_usd: usd.default(defaults.backtestCostUsd).describe("The budget of all its runs together"),
});

export type NewBacktest = z.output<typeof newBacktest>;

/** In the order in which a person should read them. */
export const change = z.enum(["worse", "better", "same", "unknown", "pending"]);

export type Change = z.infer<typeof change>;

export const backtestView = z.object({
  id: z.string(),
  status: z.enum(["running", "finished"]),
  agent_id: z.string(),
  release_id: z.string(),
  revision: z.string(),
  max_cost_usd: z.number(),
  created_at: z.iso.datetime(),
});

export type BacktestView = z.infer<typeof backtestView>;

const backtestResult = z.object({
  title: z.string(),
  change,
  dearer: z.boolean().describe("Whether it cost over a tenth more than before"),
  before: evidenceView,
  after: evidenceView,
});

export type BacktestResult = z.infer<typeof backtestResult>;

export const backtestDetail = backtestView.extend({
  spent_usd: z.number().nullable().describe("Null when unknown"),
  counts: z.record(z.enum([...change.options, "dearer"]), z.int()),
  results: z.array(backtestResult).describe("Newest input first"),
});

export type BacktestDetail = z.infer<typeof backtestDetail>;
