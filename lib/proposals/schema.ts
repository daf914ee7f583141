import { z } from "zod";
import { closedObject } from "@/lib/base/closed-object";
import { commitId } from "@/lib/base/ids";
import { limits } from "@/lib/base/limits";
import { prompt, promptText } from "@/lib/base/text";
import { Branch, Gate, ProposalStatus, Verdict } from "@/prisma/generated/enums";

export const changedFile = z.object({
  path: z.string(),
  old_path: z.string().nullable().describe("Set for a rename"),
  status: z.enum(["added", "modified", "deleted", "renamed"]),
  additions: z.int(),
  deletions: z.int(),
  binary: z.boolean().describe("Also true for a file too large to show"),
  generated: z.boolean(),
  old_mode: z.string(),
  mode: z.string(),
  old_blob: z.string(),
  blob: z.string(),
});

export type ChangedFile = z.infer<typeof changedFile>;

export const changedEntry = changedFile.omit({ additions: true, deletions: true, binary: true, generated: true });

export type ChangedEntry = z.infer<typeof changedEntry>;

export const evidence = z.object({
  kind: z.enum(["setup", "build", "test", "markers"]),
  command: z.string(),
  commit: z.string().describe("What it ran on: the proposal, or its merge with the branch"),
  tree: z.string(),
  exit_code: z.int().nullable().describe("Null when the command was ended or could not start"),
  duration_ms: z.number(),
  output: z.string(),
});

export type Evidence = z.infer<typeof evidence>;

export const flag = z.object({
  kind: z.enum(["protected_path", "deleted_test", "check_script", "secret", "conflict_markers"]),
  path: z.string(),
  message: z.string(),
});

export type Flag = z.infer<typeof flag>;

const position = z.object({ on: z.string(), commit: z.string() });

/** `commit` puts a change `on` a branch's tip. They are equal when the branch held the change already. */
export const placement = position.extend({
  note: z.string().nullable(),
  /** For a promotion, where each of the candidate's proposals comes to lie. */
  series: z.array(position.extend({ id: z.string() })),
});

export type Placement = z.infer<typeof placement>;

export const lineComment = closedObject({
  path: z.string().min(1).max(4096),
  line: z.int().min(1),
  side: z.enum(["old", "new"]).default("new"),
  body: prompt,
});

export type LineComment = z.output<typeof lineComment>;

/** A person's decision names the commit that they were shown. */
export const decisionInput = closedObject({
  id: z.string(),
  commit: commitId,
  notes: promptText.optional(),
  comments: z.array(lineComment).max(limits.commentsPerReview).default([]),
});

export type DecisionInput = z.output<typeof decisionInput>;

export const reviewView = z.object({
  id: z.string(),
  author: z.string(),
  user_id: z.string().nullable(),
  run_id: z.string().nullable().describe("Set for an agent's review"),
  verdict: z.enum(Verdict),
  notes: z.string().nullable(),
  comments: z.array(lineComment),
  created_at: z.iso.datetime(),
});

export type ReviewView = z.infer<typeof reviewView>;

export const pullRequestLink = z.object({ number: z.int(), url: z.string() });

export type PullRequestLink = z.infer<typeof pullRequestLink>;

export const proposalView = z.object({
  id: z.string(),
  status: z.enum(ProposalStatus),
  gate: z.enum(Gate),
  branch: z.enum(Branch).describe("Where it lands, or has come to be"),
  project_id: z.string(),
  goal_id: z.string(),
  unit_id: z.string(),
  run_ids: z.array(z.string()),
  scripted: z.boolean(),
  title: z.string(),
  summary: z.string(),
  base_commit: z.string(),
  commit: z.string(),
  file_count: z.int(),
  files: z.array(changedFile),
  evidence: z.array(evidence),
  flags: z.array(flag),
  needs_person: z.string().nullable().describe("Why no agent may approve it"),
  review_run_id: z.string().nullable().describe("The agent review that is under way"),
  approved_by: z.string().nullable(),
  apply_at: z.iso.datetime().nullable(),
  waiting_on: z.string().nullable(),
  pull_request: pullRequestLink.nullable().describe("Set once its commit is on a pull request"),
  landed_commit: z.string().nullable(),
  landing_note: z.string().nullable(),
  created_at: z.iso.datetime(),
});

export type ProposalView = z.infer<typeof proposalView>;

export const listedProposal = proposalView.extend({
  fork: z.string().nullable().describe("Which fork's work it is, where its title does not say"),
});

export type ListedProposal = z.infer<typeof listedProposal>;

export const proposalDetail = proposalView.extend({
  target_branch: z.string(),
  conflict_id: z.string().nullable(),
  assignee: z.object({ id: z.string(), name: z.string() }).nullable(),
  approval_refusal: z.string().nullable().describe("Why you may not approve it, whatever your roles"),
  has_agent: z.boolean().describe("False for a revert or a promotion, which has no agent to send it back to"),
  reviews: z.array(reviewView),
  revisions: z
    .array(
      z.object({
        id: z.string(),
        commit: z.string(),
        status: z.enum(ProposalStatus),
        reviews: z.array(reviewView),
        reviewed_by_me: z.boolean(),
      }),
    )
    .describe("Every proposal of the same unit, oldest first"),
});

export type ProposalDetail = z.infer<typeof proposalDetail>;

export const candidateView = z.object({
  commit: z.string().nullable().describe("Null while it holds nothing"),
  base_commit: z.string().nullable(),
  target_branch: z.string(),
  proposals: z.array(proposalView).describe("Oldest first"),
  promotion: proposalView.nullable().describe("The promotion that is under way or has stopped"),
  promotion_refusal: z.string().nullable().describe("Why you may not promote it, whatever your roles"),
});

export type CandidateView = z.infer<typeof candidateView>;

export const queueEntry = z.object({
  state: z.enum(["landing", "queued", "countdown", "waiting"]),
  proposal: proposalView,
});

export type QueueEntry = z.infer<typeof queueEntry>;
