"use client";

import { useWindowVirtualizer } from "@tanstack/react-virtual";
import { type ReactNode, useEffect, useEffectEvent, useLayoutEffect, useRef, useState } from "react";
import type { CommitRange } from "@/lib/proposals/diffs/schema";
import type { ChangedFile } from "@/lib/proposals/schema";
import { whyFolded } from "./describe-file";
import { FileCard, type Showing } from "./file-card";
import { likelyHeight } from "./file-lines";
import type { Reviewing } from "./reviewing";
import type { Jump } from "./use-jump";
import type { Layout } from "./use-layout";

const HEADER_PX = 50;
const FILES_AHEAD = 4;

type FileListProps = {
  range: CommitRange;
  files: ChangedFile[];
  layout: Layout;
  jump: Jump;
  onReading: (path: string | undefined) => void;
  review: Reviewing | undefined;
};

/** Draws, and so fetches, only the files near the window. They stay in the flow, so that their headers can stick. */
export function FileList({ range, files, layout, jump, onReading, review }: FileListProps): ReactNode {
  const box = useRef<HTMLDivElement>(null);
  const [top, setTop] = useState(0);
  const [chosen, setChosen] = useState<ReadonlyMap<string, Showing>>(new Map());

  function showingOf(file: ChangedFile): Showing {
    const isFolded = review?.isViewed(file) || (whyFolded(file) !== null && !review?.threads.has(file.path));
    return chosen.get(file.path) ?? (isFolded ? "folded" : "changes");
  }

  function show(file: ChangedFile, showing: Showing): void {
    setChosen((earlier) => new Map(earlier).set(file.path, showing));
  }

  const list = useWindowVirtualizer({
    count: files.length,
    estimateSize: (index) => {
      const file = files[index];
      return HEADER_PX + (file && showingOf(file) !== "folded" ? likelyHeight(file) : 0);
    },
    overscan: FILES_AHEAD,
    scrollMargin: top,
  });
  // A patch can arrive for a file above the window whichever way it is scrolling, and must not move what is being read.
  list.shouldAdjustScrollPositionOnItemSizeChange = ({ end }) => end <= (list.scrollOffset ?? 0) + 1;

  useLayoutEffect(() => {
    const measure = (): void => setTop(Math.round((box.current?.getBoundingClientRect().top ?? 0) + window.scrollY));
    const observer = new ResizeObserver(measure);
    observer.observe(document.body);
    measure();
    return () => observer.disconnect();
  }, []);

  const reveal = useEffectEvent((path: string) => {
    const index = files.findIndex((file) => file.path === path);
    const file = files[index];
    if (file) {
      show(file, chosen.get(path) === "whole" ? "whole" : "changes");
      list.scrollToIndex(index, { align: "start" });
    }
  });
  useEffect(() => reveal(jump.target.path), [jump.target]);

  const items = list.getVirtualItems();
  const reading = files[items.find(({ end }) => end > (list.scrollOffset ?? 0) + HEADER_PX / 2)?.index ?? 0]?.path;
  useEffect(() => onReading(reading), [reading, onReading]);

  return (
    <div
      ref={box}
      className="min-w-0 grow [overflow-anchor:none] max-md:-mx-4"
      style={{ height: list.getTotalSize(), paddingTop: (items[0]?.start ?? top) - top }}
    >
      {items.map(({ index }) => {
        const file = files[index];
        return (
          file && (
            <div key={file.path} ref={list.measureElement} data-index={index} className="pb-3">
              <FileCard
                range={range}
                file={file}
                layout={layout}
                showing={showingOf(file)}
                onShow={(showing) => show(file, showing)}
                review={review}
              />
            </div>
          )
        );
      })}
    </div>
  );
}
