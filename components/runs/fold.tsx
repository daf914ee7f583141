"use client";

import clsx from "clsx";
import { ChevronRight } from "lucide-react";
import { type ReactNode, useState } from "react";

type FoldProps = { summary: ReactNode; children: ReactNode };

/** A row that opens. What it holds is drawn only while it is open, so a long run stays light. */
export function Fold({ summary, children }: FoldProps): ReactNode {
  const [open, setOpen] = useState(false);
  return (
    <details onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary
        data-row
        className="flex min-h-11 list-none items-center gap-2 px-3 -outline-offset-2 hover:bg-hover/50 md:min-h-8"
      >
        <ChevronRight className={clsx("size-3.5 text-muted transition-transform", open && "rotate-90")} />
        {summary}
      </summary>
      {open && <div className="space-y-3 px-3 pt-1 pb-3 md:pl-8.5">{children}</div>}
    </details>
  );
}
