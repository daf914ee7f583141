import clsx from "clsx";
import type { ReactNode } from "react";
import { type Tone, tones } from "./tone";

type BadgeProps = { tone?: Tone; title?: string; children: ReactNode };

export function Badge({ tone = "neutral", title, children }: BadgeProps): ReactNode {
  return (
    <span
      title={title}
      className={clsx(
        "inline-flex h-5.5 shrink-0 items-center gap-1 whitespace-nowrap rounded-full border px-2 font-medium font-sans text-xs tabular-nums has-[svg]:pl-1.5 [&>svg]:size-3.5",
        tones[tone].text,
        tones[tone].box,
      )}
    >
      {children}
    </span>
  );
}
