import type { ReactNode } from "react";

type NeedCardProps = { icon: ReactNode; title: string; subject?: ReactNode; children: ReactNode };

/** One thing that waits for a person, with all that it takes to decide. */
export function NeedCard({ icon, title, subject, children }: NeedCardProps): ReactNode {
  return (
    <article aria-label={title} className="min-w-0 rounded-lg border border-attention/30">
      <header className="flex flex-wrap items-center gap-x-2 rounded-t-[7px] bg-attention-soft px-4 py-2">
        <span className="text-attention">{icon}</span>
        <h2 className="font-medium">{title}</h2>
        {subject && <span className="flex min-w-0 text-muted max-md:w-full max-md:pl-6 md:ml-auto">{subject}</span>}
      </header>
      <div className="space-y-3 p-4">{children}</div>
    </article>
  );
}

export function NeedActions({ children }: { children: ReactNode }): ReactNode {
  return <div className="flex flex-wrap items-center gap-2 max-md:*:grow">{children}</div>;
}
