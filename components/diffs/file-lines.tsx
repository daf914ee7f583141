"use client";

import { keepPreviousData, useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { toast } from "sonner";
import { api, client } from "@/components/api/client";
import { describeFailure } from "@/components/api/failure";
import { useLoaded } from "@/components/api/use-loaded";
import { Query } from "@/components/ui/query";
import { type CommitRange, USUAL_CONTEXT, WHOLE_FILE } from "@/lib/proposals/diffs/schema";
import type { ChangedFile } from "@/lib/proposals/schema";
import { whyNoLines } from "./describe-file";
import type { Reviewing } from "./reviewing";
import type { Layout } from "./use-layout";

const LINE_PX = 20;
const CONTEXT_PX = 180;

const onlySides = { added: "new", deleted: "deleted", modified: null, renamed: null } as const;

export function likelyHeight({ status, additions, deletions }: ChangedFile): number {
  const lines = additions + deletions;
  return LINE_PX * Math.max(lines, 2) + (lines > 0 && onlySides[status] === null ? CONTEXT_PX : 0);
}

type FileLinesProps = {
  range: CommitRange;
  file: ChangedFile;
  layout: Layout;
  whole: boolean;
  onNeedWhole: () => void;
  review: Reviewing | undefined;
};

export function FileLines({ range, file, layout, whole, onNeedWhole, review }: FileLinesProps): ReactNode {
  const input = { ...range, path: file.path, context: whole ? WHOLE_FILE : USUAL_CONTEXT };
  const query = useQuery(
    api.projects.diff.queryOptions({ input, placeholderData: keepPreviousData, meta: { immutable: true } }),
  );
  const renderer = useLoaded("diff", () => import("./patch-view"));

  async function readWholeFile(): Promise<string> {
    try {
      return (await client.projects.diff({ ...input, context: WHOLE_FILE })).patch;
    } catch (error) {
      toast.error(describeFailure(error));
      throw error;
    }
  }

  const placeholder = <div role="status" aria-label="Loading" style={{ height: likelyHeight(file) }} />;
  if (query.isPending || renderer.isPending) {
    return placeholder;
  }
  return (
    <Query of={query}>
      {(patch) =>
        patch.patch === "" ? (
          <p className="px-3 py-2.5 text-muted">{whyNoLines(patch)}</p>
        ) : (
          <Query of={renderer}>
            {({ default: PatchView }) => (
              <PatchView
                key={patch.patch.length}
                path={file.path}
                patch={patch.patch}
                only={onlySides[file.status]}
                layout={layout}
                readWholeFile={readWholeFile}
                onHiddenThread={onNeedWhole}
                review={review}
                placeholder={placeholder}
              />
            )}
          </Query>
        )
      }
    </Query>
  );
}
