"use client";

import { type UseQueryResult, useQuery, useQueryClient } from "@tanstack/react-query";
import { client } from "@/components/api/client";
import type { ChangedFile, ProposalDetail } from "@/lib/proposals/schema";

export type Revision = ProposalDetail["revisions"][number];

type FilesQuery = { queryKey: string[]; queryFn: () => Promise<ChangedFile[]>; meta: { immutable: true } };

export function filesQuery(id: string): FilesQuery {
  return {
    queryKey: ["proposal files", id],
    queryFn: async () => (await client.proposals.changes({ id })).files,
    meta: { immutable: true },
  };
}

export function lastReviewed({ id, revisions }: ProposalDetail): Revision | undefined {
  const earlier = revisions.slice(
    0,
    revisions.findIndex((revision) => revision.id === id),
  );
  return earlier.findLast((revision) => revision.reviewed_by_me);
}

/** Two revisions may stand on different bases, and what others changed in between is no part of the review. */
export function useChanges(proposal: ProposalDetail, since: Revision | undefined): UseQueryResult<ChangedFile[]> {
  const queries = useQueryClient();

  async function filesSince(earlier: Revision): Promise<ChangedFile[]> {
    const [{ files }, before, after] = await Promise.all([
      client.projects.changes({ id: proposal.project_id, from: earlier.commit, to: proposal.commit }),
      queries.fetchQuery(filesQuery(earlier.id)),
      queries.fetchQuery(filesQuery(proposal.id)),
    ]);
    const touched = new Set([...before, ...after].flatMap(({ path, old_path }) => [path, old_path ?? path]));
    return files.filter(({ path, old_path }) => touched.has(path) || touched.has(old_path ?? path));
  }

  const all = filesQuery(proposal.id);
  return useQuery(since ? { ...all, queryKey: [...all.queryKey, since.id], queryFn: () => filesSince(since) } : all);
}
