import type { ReactNode } from "react";
import type { ChangedFile, LineComment } from "@/lib/proposals/schema";

export type Line = Pick<LineComment, "path" | "side" | "line">;

/** What a review adds to a diff. */
export type Reviewing = {
  isViewed: (file: ChangedFile) => boolean;
  setViewed: (file: ChangedFile, viewed: boolean) => void;
  /** The lines that have a thread under them, by path, each line once. */
  threads: ReadonlyMap<string, Line[]>;
  renderThread: (line: Line) => ReactNode;
  renderFileActions: (file: ChangedFile) => ReactNode;
  /** Absent when no comment can be made. */
  onPickLine?: (line: Line) => void;
};
