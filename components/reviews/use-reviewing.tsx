"use client";

import { useState } from "react";
import { toast } from "sonner";
import { useRefusal } from "@/components/api/actor";
import type { Line, Reviewing } from "@/components/diffs/reviewing";
import type { ProposalDetail } from "@/lib/proposals/schema";
import { CommentButton } from "./comment-button";
import { LineThread } from "./line-thread";
import { openVerdicts, stageOf } from "./stage";
import { isSameLine, useDraft } from "./use-draft";
import type { Viewed } from "./use-viewed";

function byPath(lines: Line[]): Map<string, Line[]> {
  const threads = new Map<string, Line[]>();
  for (const { path, side, line } of lines) {
    const others = threads.get(path) ?? [];
    if (!others.some((other) => isSameLine(other, { path, side, line }))) {
      threads.set(path, [...others, { path, side, line }]);
    }
  }
  return threads;
}

/** A comment's old side means the proposal's base, so it has no place in a diff that starts anywhere else. */
export function useReviewing(proposal: ProposalDetail, viewed: Viewed, startsAtBase: boolean): Reviewing {
  const draft = useDraft(proposal.id);
  const [picked, setPicked] = useState<Line | null>(null);
  const canComment = useRefusal("proposals.decide") === undefined && openVerdicts[stageOf(proposal)].length > 0;
  const editing = canComment ? picked : null;
  const fits = (line: Line): boolean => startsAtBase || line.side === "new";
  const sent = proposal.reviews.flatMap((review) => review.comments);

  function pick(line: Line): void {
    if (fits(line)) {
      setPicked(line);
    } else {
      toast("That line belongs to the earlier revision. Comment on a line of the new one.", { id: "old-line" });
    }
  }

  return {
    ...viewed,
    threads: byPath([...sent, ...draft.comments, ...(editing ? [editing] : [])].filter(fits)),
    renderThread: (line) => (
      <LineThread
        line={line}
        reviews={proposal.reviews}
        draft={draft}
        editing={isSameLine(line, editing)}
        onEdit={setPicked}
      />
    ),
    renderFileActions: (file) =>
      canComment && (startsAtBase || file.status !== "deleted") && <CommentButton file={file} draft={draft} />,
    onPickLine: canComment ? pick : undefined,
  };
}
