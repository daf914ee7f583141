import { z } from "zod";
import { fromJson } from "@/lib/platform/db/stored";
import type { GitHub } from "@/lib/projects/github";
import type { Proposal, PullRequest } from "@/prisma/generated/client";
import { placement } from "../schema";

const head = z.object({ proposalId: z.string(), placement });

/** A proposal, merged onto the target and checked, as the head of its goal's branch. */
export type Head = z.infer<typeof head>;

const heads = z.tuple([head], head);
const keys = z.array(z.string());

export function branchOf(goalId: string): string {
  return `reins/${goalId}`;
}

export function homeOf({ api_url, repository }: GitHub): string {
  return `${api_url}/repos/${repository.toLowerCase()}`;
}

/** Newest first. */
export function headsOf(row: PullRequest): [Head, ...Head[]] {
  return fromJson(heads, row.heads);
}

export function headAt(row: PullRequest, commit: string | null): Head | undefined {
  return headsOf(row).find(({ placement }) => placement.commit === commit);
}

export function heardOf(row: PullRequest): Set<string> {
  return new Set(fromJson(keys, row.heard));
}

/** False once anything else has moved the proposal: a decision, feedback, or another turn in the queue. */
export function waitsOn(proposal: Proposal, row: PullRequest): boolean {
  return proposal.id === headsOf(row)[0].proposalId && proposal.version === row.proposalVersion;
}
