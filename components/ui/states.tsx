import type { ReactNode } from "react";

type EmptyStateProps = { icon: ReactNode; title: string; action?: ReactNode; children: ReactNode };

/** Its text says what to do next. */
export function EmptyState({ icon, title, action, children }: EmptyStateProps): ReactNode {
  return (
    <div className="flex flex-col items-center px-6 py-14 text-center">
      <div className="mb-4 grid size-10 place-items-center rounded-xl border bg-subtle text-muted *:size-5">{icon}</div>
      <p className="font-medium text-base">{title}</p>
      <p className="mt-1 max-w-sm text-balance text-muted">{children}</p>
      {action && <div className="mt-5 flex flex-wrap justify-center gap-2">{action}</div>}
    </div>
  );
}

/** It appears late, so that a quick answer causes no flash. */
export function Loading(): ReactNode {
  return (
    <div role="status" aria-label="Loading" className="animate-appear-late space-y-4 py-4">
      {["w-2/5", "w-4/5", "w-3/5"].map((width) => (
        <div key={width} className={`h-3.5 animate-pulse rounded bg-hover ${width}`} />
      ))}
    </div>
  );
}
