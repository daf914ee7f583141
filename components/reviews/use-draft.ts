"use client";

import { useMemo, useSyncExternalStore } from "react";
import { toast } from "sonner";
import { z } from "zod";
import { useActor } from "@/components/api/actor";
import type { Line } from "@/components/diffs/reviewing";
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

function watchStorage(onChange: () => void): () => void {
  window.addEventListener("storage", onChange);
  return () => window.removeEventListener("storage", onChange);
}

function save(key: string, draft: Stored): void {
  try {
    if (draft.notes === "" && draft.comments.length === 0) {
      localStorage.removeItem(key);
    } else {
      localStorage.setItem(key, JSON.stringify(draft));
    }
  } catch {
    toast.error("The browser has no room to keep this. Send what you have written so far.", { id: key });
  }
  // A browser tells only the other tabs.
  window.dispatchEvent(new StorageEvent("storage", { key }));
}

/** What a person has written about a proposal and not yet sent. It is kept in the browser at each key press. */
export function useDraft(proposalId: string): Draft {
  const key = `reins.review.${useActor().id}.${proposalId}`;
  const text = useSyncExternalStore(
    watchStorage,
    () => localStorage.getItem(key),
    () => null,
  );
  const draft = useMemo(() => stored.catch(EMPTY).parse(JSON.parse(text ?? "null")), [text]);

  function setComment(comment: LineComment): void {
    const others = draft.comments.filter((other) => !isSameLine(other, comment));
    const comments = comment.body.trim() === "" ? others : [...others, comment];
    save(key, { ...draft, comments: comments.toSorted((a, b) => a.path.localeCompare(b.path) || a.line - b.line) });
  }

  return { ...draft, setComment, setNotes: (notes) => save(key, { ...draft, notes }), clear: () => save(key, EMPTY) };
}
