import { z } from "zod";
import { closedObject } from "@/lib/base/closed-object";
import { commitId } from "@/lib/base/ids";
import { prompt, title } from "@/lib/base/text";
import { RegressionCause, RegressionStatus } from "@/prisma/generated/enums";
import { evidenceView, expectation } from "../replays/schema";

export const checkView = z.object({
  id: z.string(),
  status: z.enum(RegressionStatus),
  version: z.int().describe("Rises with each decision, and each edit that voids the evidence"),
  agent_id: z.string(),
  title: z.string(),
  input: z.string(),
  project_id: z.string().nullable(),
  base_commit: z.string().nullable(),
  expectation,
  cause: z.enum(RegressionCause),
  reason: z.string(),
  run_id: z.string().describe("The run that it was drawn from"),
  proposal_id: z.string().nullable(),
  occurrences: z.int().describe("The runs in which this failure was seen"),
  scripted: z.boolean(),
  decided_by: z.string().nullable(),
  created_at: z.iso.datetime(),
});

export type CheckView = z.infer<typeof checkView>;

const releaseRef = z.object({ id: z.string(), number: z.int() });

const checkEvidence = evidenceView.extend({
  release: releaseRef.nullable().describe("The newest release of that revision"),
});

export type CheckEvidence = z.infer<typeof checkEvidence>;

export const checkDetail = checkView.extend({
  failing: checkEvidence.nullable().describe("Null while the input or the base differs from the failing run's"),
  replays: z.array(checkEvidence).describe("The latest since the last edit, newest first"),
  open_releases: z.array(releaseRef).describe("What it can be run against, newest first"),
});

export type CheckDetail = z.infer<typeof checkDetail>;

const version = z.int().optional().describe("Refuse unless this is the check's current version");

export const checkEdit = closedObject({
  id: z.string(),
  version,
  title: title.optional(),
  input: prompt.optional(),
  base_commit: commitId.optional(),
  expectation: expectation.optional(),
});

export type CheckEdit = z.output<typeof checkEdit>;

export const checkDecision = closedObject({ id: z.string(), version });

export type CheckDecision = z.output<typeof checkDecision>;

const standing = z.object({
  total: z.int(),
  passing: z.int(),
  failing: z.int(),
  pending: z.int().describe("Not replayed, under way, or not to be judged from their last replay"),
});

export type RegressionStanding = z.infer<typeof standing>;

export const releaseChecks = standing.extend({
  checks: z.array(z.object({ id: z.string(), title: z.string(), replay: evidenceView.nullable() })),
});

export type ReleaseChecksView = z.infer<typeof releaseChecks>;
