"use client";

import clsx from "clsx";
import { ChevronRight, FoldVertical, MessageSquare, UnfoldVertical } from "lucide-react";
import { type ReactNode, useRef } from "react";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Checkbox } from "@/components/ui/field";
import type { CommitRange } from "@/lib/proposals/diffs/schema";
import type { ChangedFile } from "@/lib/proposals/schema";
import { remarksOn, whyFolded } from "./describe-file";
import { FileLines } from "./file-lines";
import { FileStatus, LineCounts } from "./file-marks";
import type { Reviewing } from "./reviewing";
import type { Layout } from "./use-layout";
import { visibleName } from "./visible-text";

export type Showing = "folded" | "changes" | "whole";

type FileCardProps = {
  range: CommitRange;
  file: ChangedFile;
  layout: Layout;
  showing: Showing;
  onShow: (showing: Showing) => void;
  review: Reviewing | undefined;
};

function FileName({ file, threads }: { file: ChangedFile; threads: number }): ReactNode {
  const name = visibleName(file.path);
  const folderEnd = name.lastIndexOf("/") + 1;
  const folded = whyFolded(file);
  return (
    <span className="flex min-w-0 flex-wrap items-center gap-x-2">
      <span className="wrap-anywhere font-mono text-xs [unicode-bidi:bidi-override]">
        <span className="text-muted">{name.slice(0, folderEnd)}</span>
        <span className="font-medium">{name.slice(folderEnd)}</span>
      </span>
      <LineCounts {...file} />
      {folded && <Badge>{folded}</Badge>}
      {threads > 0 && (
        <Badge title="Lines with comments">
          <MessageSquare />
          {threads}
        </Badge>
      )}
    </span>
  );
}

function WholeFileButton({ showing, onShow }: Pick<FileCardProps, "showing" | "onShow">): ReactNode {
  const whole = showing === "whole";
  return (
    <Button
      variant="ghost"
      size="icon"
      aria-label="Show the whole file"
      title="Show the whole file"
      aria-pressed={whole}
      onClick={() => onShow(whole ? "changes" : "whole")}
      className="max-md:hidden"
    >
      {whole ? <FoldVertical /> : <UnfoldVertical />}
    </Button>
  );
}

export function FileCard({ range, file, layout, showing, onShow, review }: FileCardProps): ReactNode {
  const card = useRef<HTMLElement>(null);
  const open = showing !== "folded";
  const showsLines = open && file.additions + file.deletions > 0;
  const remarks = remarksOn(file);

  function setOpen(opened: boolean): void {
    // The header may be stuck to the window, far below the place that it folds back to.
    window.scrollBy(0, Math.min(0, card.current?.getBoundingClientRect().top ?? 0));
    onShow(opened ? "changes" : "folded");
  }

  return (
    <article
      ref={card}
      aria-label={visibleName(file.path)}
      className="overflow-clip border-y md:rounded-lg md:border-x"
    >
      <header
        className={clsx(
          "sticky top-0 z-10 **:-scroll-mt-20 flex items-center bg-subtle pr-3 md:gap-1",
          open && "border-b",
        )}
      >
        <button
          type="button"
          data-row
          aria-expanded={open}
          onClick={() => setOpen(!open)}
          className="flex min-h-11 min-w-0 grow items-center gap-2 rounded-lg px-2.5 py-1.5 text-left -outline-offset-2 md:min-h-9"
        >
          <ChevronRight className={clsx("size-3.5 text-muted transition-transform", open && "rotate-90")} />
          <FileStatus status={file.status} />
          <FileName file={file} threads={review?.threads.get(file.path)?.length ?? 0} />
        </button>
        {showsLines && file.status !== "added" && file.status !== "deleted" && (
          <WholeFileButton showing={showing} onShow={onShow} />
        )}
        {showsLines && review?.renderFileActions(file)}
        {review && (
          <Checkbox
            label="Viewed"
            checked={review.isViewed(file)}
            onChange={({ currentTarget: { checked } }) => {
              review.setViewed(file, checked);
              setOpen(!checked);
            }}
            className="shrink-0 text-muted text-sm md:ml-1.5"
          />
        )}
      </header>
      {open && remarks.length > 0 && <p className="wrap-anywhere border-b px-3 py-2.5">{remarks.join(" ")}</p>}
      {open && (
        <FileLines
          range={range}
          file={file}
          layout={layout}
          whole={showing === "whole"}
          onNeedWhole={() => showing !== "whole" && onShow("whole")}
          review={review}
        />
      )}
    </article>
  );
}
