import { z } from "zod";
import { closedObject } from "@/lib/base/closed-object";
import { ConflictStatus } from "@/prisma/generated/enums";

const version = z.object({ mode: z.string(), blob: z.string() }).nullable();

/** A conflicted path, as it was at the base, is on the branch, and would be with the proposal. Null where it is absent. */
export const conflictEntry = z.object({ path: z.string(), base: version, branch: version, proposal: version });

export type ConflictEntry = z.infer<typeof conflictEntry>;

export const conflictView = z.object({
  id: z.string(),
  kind: z.enum(["task", "candidate", "target"]),
  status: z.enum(ConflictStatus),
  paths: z.array(z.string()),
  title: z.string(),
  project_id: z.string(),
  goal_id: z.string(),
  proposal_id: z.string(),
  scripted: z.boolean(),
  base_commit: z.string(),
  branch_commit: z.string(),
  proposal_commit: z.string(),
  unit_id: z.string().nullable().describe("The unit that reconciles it"),
  can_restart: z.boolean().describe("False when no agent wrote the proposal"),
  taken_by: z.string().nullable(),
  created_at: z.iso.datetime(),
});

export type ConflictView = z.infer<typeof conflictView>;

const side = z.object({ exists: z.boolean(), text: z.string().nullable() });

export const conflictFile = z.object({
  path: z.string(),
  editable: z
    .boolean()
    .describe("False for a binary or very large file, a link or a submodule, of which one side is taken whole"),
  base: side,
  branch: side,
  proposal: side,
  merged: z.string().nullable().describe("Git's merge, with conflict markers"),
});

export type ConflictFile = z.infer<typeof conflictFile>;

export const resolution = closedObject({
  path: z.string(),
  content: z.string().nullish().describe("The file's text, or null to delete it"),
  take: z.enum(["branch", "proposal"]).optional().describe("In place of content: one side's version, whole"),
})
  .refine(({ content, take }) => (content === undefined) !== (take === undefined), "Give one of content and take")
  .meta({ examples: [{ path: "PATH", content: "CONTENT" }] });

export type Resolution = z.infer<typeof resolution>;
