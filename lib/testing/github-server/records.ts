import type { components } from "@octokit/openapi-types";

/* Each record is a part of a schema in GitHub's published description, under that schema's own types. */

type Schemas = components["schemas"];
type Part<Name extends keyof Schemas, Field extends keyof Schemas[Name]> = Pick<Schemas[Name], Field>;
type Authored = { user: Part<"simple-user", "login" | "type"> | null };
type Said = "id" | "body" | "author_association";

export type Pull = Part<
  "pull-request",
  "number" | "html_url" | "state" | "title" | "body" | "merged" | "merge_commit_sha" | "mergeable"
> &
  Record<"head" | "base", Pick<Schemas["pull-request"]["head"], "ref" | "sha">>;

export type Review = Part<"pull-request-review", Said | "state"> & Authored;

export type Comment = Part<
  "pull-request-review-comment",
  Said | "pull_request_review_id" | "path" | "line" | "original_line" | "side"
> &
  Authored;

export type CheckRun = Part<"check-run", "id" | "head_sha" | "name" | "status" | "conclusion" | "html_url" | "output">;

export type Annotation = Part<"check-annotation", "path" | "start_line" | "message">;

export type Status = Part<"simple-commit-status", "context" | "state" | "description" | "target_url">;

export type Issue = Part<"issue", "number" | "html_url" | "title" | "body">;
