import type { ReactNode } from "react";

export function Part({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <div className="space-y-1.5 not-first:mt-4 not-first:border-t not-first:pt-4">
      <h3 className="font-medium text-muted text-xs">{title}</h3>
      {children}
    </div>
  );
}

/** In place of a section that has nothing to show. It says why, or where to look. */
export function Nothing({ children }: { children: ReactNode }): ReactNode {
  return <p className="text-balance px-4 py-8 text-center text-muted">{children}</p>;
}
