import { z } from "zod";
import { decision, signalSource } from "@/lib/base/steering";
import { proposalView } from "@/lib/proposals/schema";
import { ConflictStatus } from "@/prisma/generated/enums";
import { goalView, unitView } from "../schema";

/** As much of an output or of feedback as a node has room for. */
export const GIST_CHARS = 160;

const treeProposal = proposalView
  .pick({
    id: true,
    unit_id: true,
    status: true,
    branch: true,
    commit: true,
    file_count: true,
    review_run_id: true,
    approved_by: true,
    apply_at: true,
    waiting_on: true,
  })
  .extend({
    conflict: z.object({ id: z.string(), status: z.enum(ConflictStatus), taken_by: z.string().nullable() }).nullable(),
  });

export type TreeProposal = z.infer<typeof treeProposal>;

export const treeDecision = z.object({
  id: z.string().describe("The signal's"),
  unit_id: z.string().nullable().describe("Null when the signal reached several units"),
  source: signalSource,
  decision,
  feedback: z.string().describe(`Its first ${GIST_CHARS} characters`),
});

export type TreeDecision = z.infer<typeof treeDecision>;

export const treeView = z.object({
  goal: goalView.omit({ draft: true, root: true, units: true }).extend({ root_id: z.string() }),
  seq: z.int().describe("The last event that this takes in. Give it as `after` to read what has changed since"),
  whole: z.boolean().describe("If false, the lists hold only what is new or changed, to be merged by id"),
  units: z.array(unitView).describe(`Each output but the root's is cut to ${GIST_CHARS} characters`),
  proposals: z.array(treeProposal),
  decisions: z.array(treeDecision),
});

export type TreeView = z.infer<typeof treeView>;
