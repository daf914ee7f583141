import clsx from "clsx";
import type { ReactNode } from "react";
import { Link } from "./link";

export function List({ label, children }: { label: string; children: ReactNode }): ReactNode {
  return (
    <ul aria-label={label} className="divide-y overflow-hidden rounded-lg border">
      {children}
    </ul>
  );
}

/** A phone gives a title two lines, and puts its badges below where they would cut it short. */
const TITLE = "wrap-anywhere font-medium max-md:line-clamp-2 md:truncate";

type RowProps = {
  /** Makes the whole row a link. */
  href?: string;
  leading?: ReactNode;
  title: ReactNode;
  badges?: ReactNode;
  detail?: ReactNode;
  /** Figures and times. On a phone they go under the title. */
  meta?: ReactNode;
  actions?: ReactNode;
};

/** The j and k keys move among the elements of a page that have `data-row`. */
export function Row({ href, leading, title, badges, detail, meta, actions }: RowProps): ReactNode {
  return (
    <li
      data-row={href ? undefined : true}
      tabIndex={href ? undefined : -1}
      className="relative flex min-h-11 flex-wrap items-center gap-x-3 gap-y-2 px-3.5 py-2.5 outline-accent -outline-offset-2 first:rounded-t-lg last:rounded-b-lg has-[a[data-row]:focus-visible]:outline-2 has-[a[data-row]]:hover:bg-subtle"
    >
      {leading && <div className="flex shrink-0 text-muted">{leading}</div>}
      <div className="flex min-w-0 grow basis-44 flex-col gap-x-6 gap-y-1 md:flex-row md:items-center">
        <div className="min-w-0 grow">
          <div className="flex items-center gap-x-2 gap-y-0.5 max-md:flex-wrap">
            {href ? (
              <Link href={href} data-row className={clsx(TITLE, "outline-none after:absolute after:inset-0")}>
                {title}
              </Link>
            ) : (
              <span className={TITLE}>{title}</span>
            )}
            {badges}
          </div>
          {detail && <div className={clsx("text-muted text-sm", href && "line-clamp-2")}>{detail}</div>}
        </div>
        {meta && (
          <div className="flex shrink-0 flex-wrap items-center gap-x-4 gap-y-1 text-muted text-sm tabular-nums">
            {meta}
          </div>
        )}
      </div>
      {actions && <div className="relative ml-auto flex shrink-0 items-center gap-1">{actions}</div>}
    </li>
  );
}
