"use client";

import { useMutation, useQuery } from "@tanstack/react-query";
import { useMemo, useState } from "react";
import { api } from "@/components/api/client";
import type { Reviewing } from "@/components/diffs/reviewing";

export type Viewed = Pick<Reviewing, "isViewed" | "setViewed">;

/** A tick shows at once, and comes off again if the server does not take it. Nothing until the marks have loaded. */
export function useViewed(id: string): Viewed | undefined {
  const stored = useQuery(api.proposals.viewed.queryOptions({ input: { id }, gcTime: 0, meta: { immutable: true } }));
  const [changed, setChanged] = useState<ReadonlyMap<string, string | null>>(new Map());
  const blobs = useMemo(
    () => new Map([...(stored.data?.files.map(({ path, blob }) => [path, blob] as const) ?? []), ...changed]),
    [stored.data, changed],
  );

  function show(path: string, blob: string | null): void {
    setChanged((earlier) => new Map(earlier).set(path, blob));
  }

  const mark = useMutation(
    api.proposals.markViewed.mutationOptions({
      // One at a time, so that the last press is the one that counts.
      scope: { id: `viewed ${id}` },
      onError: (_error, { path, blob, viewed }) => show(path, viewed ? null : blob),
    }),
  );

  if (stored.isPending) {
    return undefined;
  }
  return {
    isViewed: ({ path, blob }) => blobs.get(path) === blob,
    setViewed: ({ path, blob }, viewed) => {
      show(path, viewed ? blob : null);
      mark.mutate({ id, path, blob, viewed });
    },
  };
}
