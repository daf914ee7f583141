"use client";

import { z } from "zod";
import type { Line } from "@/components/diffs/reviewing";
import { useStored } from "@/components/ui/use-stored";
import { type LineComment, lineComment } from "@/lib/proposals/schema";

const stored = z.object({
  notes: z.string(),
  comments: z.array(z.object({ ...lineComment.shape, body: z.string() })),
});

type Stored = z.infer<typeof stored>;

export type Draft = Stored & {
  setNotes: (notes: string) => void;
  /** A line holds one comment, and a blank body removes it. */
  setComment: (comment: LineComment) => void;
  clear: () => void;
};

const EMPTY: Stored = { notes: "", comments: [] };

export function isSameLine(one: Line, other: Line | null): boolean {
  return one.path === other?.path && one.side === other.side && one.line === other.line;
}

/** What a person has written about a proposal and not yet sent. It is kept in the browser at each key press. */
export function useDraft(proposalId: string): Draft {
  const [kept, keep] = useStored("review", proposalId, stored);
  const draft = kept ?? EMPTY;

  function save(next: Stored): void {
    keep(next.notes === "" && next.comments.length === 0 ? null : next);
  }

  function setComment(comment: LineComment): void {
    const others = draft.comments.filter((other) => !isSameLine(other, comment));
    const comments = comment.body.trim() === "" ? others : [...others, comment];
    save({ ...draft, comments: comments.toSorted((a, b) => a.path.localeCompare(b.path) || a.line - b.line) });
  }

  return { ...draft, setComment, setNotes: (notes) => save({ ...draft, notes }), clear: () => save(EMPTY) };
}
