"use client";

import { useVirtualizer } from "@tanstack/react-virtual";
import clsx from "clsx";
import { Check, ChevronRight, MessageSquare } from "lucide-react";
import { type ReactNode, useEffect, useEffectEvent, useMemo, useRef, useState } from "react";
import { Input } from "@/components/ui/field";
import type { ChangedFile } from "@/lib/proposals/schema";
import { FileStatus } from "./file-marks";
import type { Reviewing } from "./reviewing";
import { treeRows } from "./tree-rows";
import { visibleName } from "./visible-text";

const INDENT_PX = 12;
const DEEPEST_INDENT = 8;

type FileTreeProps = {
  files: ChangedFile[];
  current: string | undefined;
  onPick: (path: string) => void;
  rowHeight: number;
  review: Reviewing | undefined;
  className: string;
};

function ReviewMarks({ file, review }: { file: ChangedFile; review: Reviewing }): ReactNode {
  return (
    <>
      {review.threads.has(file.path) && <MessageSquare aria-label="Has comments" className="size-3.5 text-muted" />}
      {review.isViewed(file) && <Check aria-label="Seen" className="size-3.5 text-accent" />}
    </>
  );
}

export function FileTree({ files, current, onPick, rowHeight, review, className }: FileTreeProps): ReactNode {
  const box = useRef<HTMLDivElement>(null);
  const [filter, setFilter] = useState("");
  const [closed, setClosed] = useState<ReadonlySet<string>>(new Set());
  const rows = useMemo(() => {
    const wanted = filter.trim().toLowerCase();
    const matching = files.filter(({ path }) => path.toLowerCase().includes(wanted));
    return treeRows(matching, wanted === "" ? closed : new Set());
  }, [files, filter, closed]);
  const list = useVirtualizer({
    count: rows.length,
    getScrollElement: () => box.current,
    estimateSize: () => rowHeight,
    initialRect: { width: 0, height: window.innerHeight },
    overscan: 10,
  });

  const follow = useEffectEvent((path: string | undefined) => {
    const index = rows.findIndex((row) => row.path === path);
    if (index !== -1) {
      list.scrollToIndex(index);
    }
  });
  useEffect(() => follow(current), [current]);

  function toggle(path: string): void {
    const next = new Set(closed);
    if (!next.delete(path)) {
      next.add(path);
    }
    setClosed(next);
  }

  return (
    <nav aria-label="Changed files" className={clsx("flex flex-col gap-2", className)}>
      <Input
        type="search"
        aria-label="Find a file"
        placeholder="Find a file"
        value={filter}
        onChange={(event) => setFilter(event.currentTarget.value)}
        className="shrink-0"
      />
      <div ref={box} className="min-h-0 overflow-y-auto">
        <ul className="relative" style={{ height: list.getTotalSize() }}>
          {list.getVirtualItems().map(({ index, start }) => {
            const row = rows[index];
            return (
              row && (
                <li key={row.path} className="absolute inset-x-0" style={{ top: start, height: rowHeight }}>
                  <button
                    type="button"
                    title={visibleName(row.path)}
                    aria-current={row.path === current || undefined}
                    aria-expanded={row.file ? undefined : !closed.has(row.path)}
                    onClick={() => (row.file ? onPick(row.path) : toggle(row.path))}
                    style={{ paddingLeft: INDENT_PX * (Math.min(row.depth, DEEPEST_INDENT) + 0.5) }}
                    className="group flex size-full items-center gap-1.5 rounded-md pr-2 text-left -outline-offset-2 hover:bg-hover aria-[current]:bg-hover aria-[expanded]:text-muted"
                  >
                    {row.file ? (
                      <FileStatus status={row.file.status} />
                    ) : (
                      <ChevronRight className="size-3.5 group-aria-expanded:rotate-90" />
                    )}
                    <span className="grow truncate">{visibleName(row.name.replace(/\/$/, ""))}</span>
                    {row.file && review && <ReviewMarks file={row.file} review={review} />}
                  </button>
                </li>
              )
            );
          })}
        </ul>
      </div>
      {rows.length === 0 && <p className="px-1.5 text-muted">No changed file has that in its path.</p>}
    </nav>
  );
}
