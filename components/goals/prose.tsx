import clsx from "clsx";
import type { ReactNode } from "react";
import { Markdown } from "@/components/ui/markdown";

type ProseProps = { label: string; text: string; className?: string };

/** Markdown of any length, which scrolls within its own height. */
export function Prose({ label, text, className = "max-h-64" }: ProseProps): ReactNode {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: A keyboard can scroll only what takes the focus.
    <figure aria-label={label} tabIndex={0} className={clsx("overflow-y-auto", className)}>
      <Markdown>{text}</Markdown>
    </figure>
  );
}
