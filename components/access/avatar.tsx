import type { ReactNode } from "react";

export function Avatar({ name }: { name: string }): ReactNode {
  return (
    <span
      aria-hidden
      className="grid size-6 shrink-0 place-items-center rounded-full border border-line-strong bg-hover font-medium text-fg text-xs uppercase"
    >
      {[...name][0]}
    </span>
  );
}
