import clsx from "clsx";
import { ChevronLeft } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "./link";

const widths = { narrow: "max-w-3xl", normal: "max-w-5xl", wide: "max-w-7xl", full: "" };

export function Page({ width = "normal", children }: { width?: keyof typeof widths; children: ReactNode }): ReactNode {
  return <div className={clsx("mx-auto w-full grow px-4 pt-5 pb-10 md:px-8 md:pt-8", widths[width])}>{children}</div>;
}

type Heading = { title: ReactNode; description?: ReactNode; actions?: ReactNode };

type PageHeaderProps = Heading & { back?: { href: string; label: string }; badges?: ReactNode };

export function PageHeader({ title, description, actions, back, badges }: PageHeaderProps): ReactNode {
  return (
    <header className="mb-6">
      {back && (
        <Link
          href={back.href}
          className="-mt-3 -ml-1 flex h-11 w-fit items-center gap-0.5 rounded text-muted hover:text-fg md:mb-1 md:h-6"
        >
          <ChevronLeft className="size-3.5" />
          {back.label}
        </Link>
      )}
      <div className="flex flex-wrap items-start justify-between gap-x-6 gap-y-3">
        <div className="min-w-0 grow basis-48 space-y-1">
          <div className="flex min-h-8 flex-wrap items-center gap-x-3 gap-y-1">
            <h1 className="min-w-0 font-semibold text-xl tracking-tight">{title}</h1>
            {badges && <div className="flex flex-wrap items-center gap-x-2 gap-y-1">{badges}</div>}
          </div>
          {description && <div className="text-muted">{description}</div>}
        </div>
        {actions && <div className="flex flex-wrap items-center gap-2">{actions}</div>}
      </div>
    </header>
  );
}

export function Section({ title, description, actions, children }: Heading & { children?: ReactNode }): ReactNode {
  return (
    <section className="min-w-0 space-y-4 [section+&]:mt-10">
      <div className="flex flex-wrap items-center justify-between gap-x-6 gap-y-3">
        <div className="min-w-0 grow basis-48">
          <h2 className="font-semibold text-lg tracking-tight">{title}</h2>
          {description && <p className="text-muted">{description}</p>}
        </div>
        {actions && <div className="flex flex-wrap items-center gap-2">{actions}</div>}
      </div>
      {children}
    </section>
  );
}

/** Put after `Page`. It stays at the foot of the window, and on a phone takes the place of the bottom tabs. */
export function DecisionBar({ children }: { children: ReactNode }): ReactNode {
  return (
    <div
      data-decision-bar
      className="sticky bottom-0 z-20 flex *:-scroll-mb-20 flex-wrap items-center justify-end gap-2 border-t bg-page px-4 pt-3 pb-[max(0.75rem,env(safe-area-inset-bottom))] max-md:*:grow md:px-8"
    >
      {children}
    </div>
  );
}
