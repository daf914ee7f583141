"use client";

import { type KeyboardEvent, type ReactNode, useEffect, useRef, useState } from "react";
import type { Line } from "@/components/diffs/reviewing";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Textarea } from "@/components/ui/field";
import { RelativeTime } from "@/components/ui/figures";
import type { ReviewView } from "@/lib/proposals/schema";
import { describeLine } from "./comment-list";
import { type Draft, isSameLine } from "./use-draft";

type EditorProps = { line: Line; body: string; onWrite: (body: string) => void; onClose: () => void };

function Editor({ line, body, onWrite, onClose }: EditorProps): ReactNode {
  const [text, setText] = useState(body);
  const field = useRef<HTMLTextAreaElement>(null);

  useEffect(() => {
    // The diff gives a thread its place a frame after the thread is mounted.
    const frame = requestAnimationFrame(() => field.current?.focus({ preventScroll: true }));
    field.current?.focus({ preventScroll: true });
    return () => cancelAnimationFrame(frame);
  }, []);

  function closeOnKey({ key, metaKey, ctrlKey }: KeyboardEvent): void {
    if (key === "Escape" || (key === "Enter" && (metaKey || ctrlKey))) {
      onClose();
    }
  }

  function discard(): void {
    onWrite("");
    onClose();
  }

  return (
    <div className="space-y-2 p-2.5">
      <Textarea
        ref={field}
        aria-label={`Comment on ${describeLine(line)}`}
        placeholder="What should change here?"
        rows={2}
        value={text}
        onChange={({ currentTarget: { value } }) => {
          setText(value);
          onWrite(value);
        }}
        onKeyDown={closeOnKey}
      />
      <div className="flex flex-wrap items-center justify-end gap-2">
        <p className="grow text-muted text-xs">Sent with your decision</p>
        <Button size="sm" variant="ghost" onClick={discard}>
          Discard
        </Button>
        <Button size="sm" onClick={onClose}>
          Done
        </Button>
      </div>
    </div>
  );
}

type LineThreadProps = {
  line: Line;
  reviews: ReviewView[];
  draft: Draft;
  editing: boolean;
  onEdit: (line: Line | null) => void;
};

export function LineThread({ line, reviews, draft, editing, onEdit }: LineThreadProps): ReactNode {
  const mine = draft.comments.find((comment) => isSameLine(comment, line));
  const sent = reviews.flatMap((review) =>
    review.comments.filter((comment) => isSameLine(comment, line)).map(({ body }) => ({ ...review, body })),
  );
  return (
    <div className="whitespace-normal p-2 font-sans text-base text-fg md:text-sm">
      <div className="wrap-anywhere max-w-2xl divide-y rounded-lg border border-line-strong bg-page">
        {sent.map(({ id, author, created_at, body }) => (
          <div key={id + body} className="px-3 py-2">
            <p className="text-muted">
              <span className="font-medium text-fg">{author}</span> <RelativeTime at={created_at} />
            </p>
            <p className="whitespace-pre-wrap">{body}</p>
          </div>
        ))}
        {editing && (
          <Editor
            key={JSON.stringify(line)}
            line={line}
            body={mine?.body ?? ""}
            onWrite={(body) => draft.setComment({ ...line, body })}
            onClose={() => onEdit(null)}
          />
        )}
        {mine && !editing && (
          <div className="pt-1 pr-1 pb-2 pl-3">
            <div className="flex items-center justify-between">
              <Badge tone="unsure" title="Not sent yet">
                Draft
              </Badge>
              <Button size="sm" variant="ghost" onClick={() => onEdit(line)}>
                Edit
              </Button>
            </div>
            <p className="whitespace-pre-wrap pr-2">{mine.body}</p>
          </div>
        )}
      </div>
    </div>
  );
}
