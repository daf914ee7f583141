"use client";

import { FileCheck, ListTree } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Button } from "@/components/ui/button";
import { FormDialog } from "@/components/ui/dialog";
import { Segmented } from "@/components/ui/segmented";
import { EmptyState } from "@/components/ui/states";
import { plural } from "@/lib/base/text";
import type { CommitRange } from "@/lib/proposals/diffs/schema";
import type { ChangedFile } from "@/lib/proposals/schema";
import { FileList } from "./file-list";
import { LineCounts } from "./file-marks";
import { FileTree } from "./file-tree";
import type { Reviewing } from "./reviewing";
import type { Jump } from "./use-jump";
import { useLayout } from "./use-layout";

const layouts = [
  { value: "split", label: "Split" },
  { value: "unified", label: "Unified" },
] as const;

type ChangesProps = { range: CommitRange; files: ChangedFile[]; jump: Jump; review?: Reviewing };

function Totals({ files, review }: Pick<ChangesProps, "files" | "review">): ReactNode {
  const sum = (count: "additions" | "deletions"): number => files.reduce((total, file) => total + file[count], 0);
  return (
    <p className="flex grow flex-wrap items-baseline gap-x-3 tabular-nums">
      <span className="font-medium">{plural(files.length, "file")}</span>
      <LineCounts additions={sum("additions")} deletions={sum("deletions")} />
      {review && <span className="text-muted">{files.filter(review.isViewed).length} viewed</span>}
    </p>
  );
}

/** A tree beside the diffs of `files`. It scrolls with the window, and needs a new `key` for a new range. */
export function Changes({ range, files, jump, review }: ChangesProps): ReactNode {
  const [layout, setLayout] = useLayout();
  const [reading, setReading] = useState<string>();
  if (files.length === 0) {
    return (
      <EmptyState icon={<FileCheck />} title="No file differs">
        There is nothing to read between these two commits.
      </EmptyState>
    );
  }
  const tree = { files, review, current: reading };
  const opener = (
    <Button className="@4xl:hidden">
      <ListTree />
      Files
    </Button>
  );
  return (
    <div className="@container space-y-3">
      <div className="flex items-center gap-2">
        <Totals files={files} review={review} />
        <FormDialog title="Go to a file" trigger={opener}>
          {(close) => (
            <FileTree
              {...tree}
              rowHeight={44}
              className="max-h-[65dvh]"
              onPick={(path) => {
                close();
                jump.to(path);
              }}
            />
          )}
        </FormDialog>
        <Segmented label="Layout" options={layouts} value={layout} onChange={setLayout} className="max-lg:hidden" />
      </div>
      <div className="flex items-start gap-4">
        <FileTree
          {...tree}
          rowHeight={28}
          className="sticky top-3 @max-4xl:hidden max-h-[calc(100dvh-6rem)] w-56 shrink-0"
          onPick={jump.to}
        />
        <FileList range={range} files={files} layout={layout} jump={jump} onReading={setReading} review={review} />
      </div>
    </div>
  );
}
