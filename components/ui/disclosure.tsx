import { ChevronRight } from "lucide-react";
import type { ReactNode } from "react";

type DisclosureProps = { summary: ReactNode; open?: boolean; children: ReactNode };

/** Fields inside it are sent with their form even while it is closed. */
export function Disclosure({ summary, open, children }: DisclosureProps): ReactNode {
  return (
    <details open={open} className="[&[open]>summary>svg]:rotate-90">
      <summary className="flex min-h-11 w-fit list-none items-center gap-1 rounded font-medium text-muted hover:text-fg md:min-h-7">
        <ChevronRight className="size-3.5 transition-transform" />
        {summary}
      </summary>
      <div className="mt-2 flex flex-col gap-4">{children}</div>
    </details>
  );
}
