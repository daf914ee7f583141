import { z } from "zod";

/* The fields that Reins reads of GitHub's replies, in version 2022-11-28 of its REST API. */

const sha = z.string().regex(/^[0-9a-f]{40,64}$/);
const page = z.url({ protocol: /^https?$/ });

export const listedPull = z.object({ number: z.int() });

export const pull = listedPull.extend({
  html_url: page,
  state: z.enum(["open", "closed"]),
  head: z.object({ sha }),
  merged: z.boolean(),
  /** Until the merge, this names a trial merge that is on no branch. */
  merge_commit_sha: sha.nullable(),
  /** Null while GitHub works it out. */
  mergeable: z.boolean().nullable(),
});

export type Pull = z.infer<typeof pull>;

const remark = z.object({
  id: z.coerce.string(),
  body: z.string(),
  user: z.object({ login: z.string(), type: z.string() }).nullable(),
  author_association: z.string(),
});

export type Remark = z.infer<typeof remark>;

export const review = remark.extend({ state: z.string() });

export type Review = z.infer<typeof review>;

export const reviewComment = remark.extend({
  pull_request_review_id: z.coerce.string().nullable(),
  path: z.string(),
  line: z.int().nullish(),
  original_line: z.int().nullish(),
  side: z.string().nullish(),
});

export type ReviewComment = z.infer<typeof reviewComment>;

const checkRun = z.object({
  id: z.coerce.string(),
  name: z.string(),
  conclusion: z.string().nullable(),
  html_url: z.string().nullable(),
  output: z.object({
    title: z.string().nullable(),
    summary: z.string().nullable(),
    text: z.string().nullable(),
    annotations_count: z.int(),
  }),
});

export type CheckRun = z.infer<typeof checkRun>;

export const checkRuns = z.object({ check_runs: z.array(checkRun) }).transform((reply) => reply.check_runs);

export const annotations = z.array(z.object({ path: z.string(), start_line: z.int(), message: z.string().nullable() }));

const status = z.object({
  context: z.string(),
  state: z.string(),
  description: z.string().nullable(),
  target_url: z.string().nullable(),
});

export const statuses = z.object({ statuses: z.array(status) }).transform((reply) => reply.statuses);

export const issue = z.object({
  html_url: page,
  title: z.string(),
  body: z.string().nullish(),
});
