import type { ReactNode } from "react";

/** The initial is drawn by CSS, so that it is no part of the text by which a control is named. */
export function Avatar({ name }: { name: string }): ReactNode {
  return (
    <span
      aria-hidden
      data-initial={[...name][0]}
      className="grid size-6 shrink-0 place-items-center rounded-full border border-line-strong bg-hover font-medium text-fg text-xs uppercase before:content-[attr(data-initial)]"
    />
  );
}
