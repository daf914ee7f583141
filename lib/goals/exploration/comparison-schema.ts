import { z } from "zod";
import { limits } from "@/lib/base/limits";
import { judgedCheck } from "@/lib/proofs/schema";
import { changedFile, proposalView } from "@/lib/proposals/schema";
import { strategy } from "../experiment";
import { unitView } from "../schema";

const contender = z.object({
  name: z.string().describe('"Original", or "Fork" and its number'),
  unit: unitView,
  model: z.string().nullable(),
  summary: z.string().describe("Its output, without the line that states its confidence"),
  confidence: z.number().nullable().describe("The agent's own claim, from 0 to 100. Null when it stated none"),
  checks: z.array(judgedCheck).describe("The acceptance checks in its newest run's proof, if the signature holds"),
  proposal: proposalView.nullable().describe("The newest. Its `files` are left out: see `coverage`"),
  additions: z.int(),
  deletions: z.int(),
  duration_ms: z.number().describe("The working time of its own runs"),
  base_commit: z.string().nullable(),
  commit: z.string().nullable().describe("Its proposal's files, or else its newest checkpoint"),
  can_win: z.boolean().describe("Whether it can be picked now"),
});

export type Contender = z.infer<typeof contender>;

const coverage = z.object({
  total: z.int().describe(`Counts them all, where \`files\` lists the first ${limits.pageSize}`),
  files: z.array(
    z.object({
      path: z.string(),
      identical: z.boolean().describe("Every contender left it with the same content"),
      changes: z
        .array(changedFile.pick({ status: true, additions: true, deletions: true }).nullable())
        .describe("In the order of `contenders`. Null where one left the file alone"),
    }),
  ),
});

export type Coverage = z.infer<typeof coverage>;

export const comparison = z.object({
  goal_id: z.string(),
  holder_id: z.string().describe("The unit whose place the others compete for"),
  title: z.string().describe("Of the work that they all attempt"),
  scripted: z.boolean(),
  strategy: strategy.nullable().describe("Set when it began as an experiment"),
  project_id: z.string().nullable(),
  target_branch: z.string().nullable(),
  open: z.boolean().describe("Whether a winner is still to be picked"),
  obstacle: z.string().nullable().describe("Why no fork can land, so that only the holder can be picked"),
  approval_refusal: z.string().nullable().describe("Why you may not pick a winner, whatever your roles"),
  contenders: z.array(contender).describe("The original, if there is one, and then the forks"),
  coverage,
  pick: z
    .object({ unit_id: z.string(), by: z.string(), notes: z.string().nullable(), at: z.iso.datetime() })
    .nullable()
    .describe("The latest"),
});

export type Comparison = z.infer<typeof comparison>;
