import type { ReactNode } from "react";

type StepFrameProps = { position: number; resourceId: string; url: string; aside: ReactNode; children: ReactNode };

export function StepFrame({ position, resourceId, url, aside, children }: StepFrameProps): ReactNode {
  return (
    <article aria-label={`Step ${position}`} className="min-w-0 divide-y overflow-clip rounded-lg border">
      <header className="flex min-h-11 items-center gap-3 bg-subtle px-3.5 py-2">
        <span className="grid size-5 shrink-0 place-items-center rounded-full border bg-page text-muted text-xs tabular-nums">
          {position}
        </span>
        <div className="flex min-w-0 grow flex-col gap-x-3 md:flex-row md:items-baseline">
          <span className="max-w-full shrink-0 truncate font-medium">{resourceId}</span>
          <code title={url} className="truncate text-muted text-xs">
            {url}
          </code>
        </div>
        {aside}
      </header>
      {children}
    </article>
  );
}
