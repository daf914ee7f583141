import { X } from "lucide-react";
import type { ReactNode } from "react";
import type { Line } from "@/components/diffs/reviewing";
import { visibleName } from "@/components/diffs/visible-text";
import { Button } from "@/components/ui/button";
import type { LineComment } from "@/lib/proposals/schema";

export function describeLine({ line, side }: Line): string {
  return side === "old" ? `old line ${line}` : `line ${line}`;
}

type CommentListProps = {
  comments: LineComment[];
  onOpen?: (path: string) => void;
  onRemove?: (comment: LineComment) => void;
};

export function CommentList({ comments, onOpen, onRemove }: CommentListProps): ReactNode {
  return (
    <ul aria-label="Line comments" className="space-y-2 empty:hidden">
      {comments.map((comment) => {
        const place = `${visibleName(comment.path)}, ${describeLine(comment)}`;
        return (
          <li key={JSON.stringify(comment)} className="flex items-start gap-2 border-line-strong border-l-2 pl-3">
            <div className="wrap-anywhere min-w-0 grow">
              <div className="font-mono text-muted text-xs leading-5">
                {onOpen ? (
                  <button type="button" onClick={() => onOpen(comment.path)} className="link min-h-6 text-left">
                    {place}
                  </button>
                ) : (
                  place
                )}
              </div>
              <p className="whitespace-pre-wrap">{comment.body}</p>
            </div>
            {onRemove && (
              <Button
                variant="ghost"
                size="icon"
                aria-label={`Remove the comment on ${place}`}
                onClick={() => onRemove(comment)}
              >
                <X />
              </Button>
            )}
          </li>
        );
      })}
    </ul>
  );
}
