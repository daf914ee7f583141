import clsx from "clsx";
import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { type Tone, tones } from "@/components/ui/tone";

const clock = new Intl.DateTimeFormat(undefined, { hour: "2-digit", minute: "2-digit", hourCycle: "h23" });

export type LineProps = { icon: LucideIcon; tone?: Tone; headline: ReactNode; children?: ReactNode };

/** One row of the timeline: a mark on its rail, a headline, and what there is to read under it. */
export function Line({ icon: Icon, tone = "neutral", headline, children, at }: LineProps & { at?: string }): ReactNode {
  return (
    <div className="flex gap-2.5 px-3.5">
      <div className="flex flex-col items-center">
        <Icon className={clsx("my-1.5", tones[tone].text)} />
        <span className="w-px grow bg-line" />
      </div>
      <div className="min-w-0 grow pb-1">
        <div className="flex items-start gap-3">
          <div className="min-w-0 grow py-1 text-sm">{headline}</div>
          {at && (
            <time
              dateTime={at}
              title={new Date(at).toLocaleString()}
              className="pt-1.5 text-muted text-xs tabular-nums"
            >
              {clock.format(new Date(at))}
            </time>
          )}
        </div>
        {children && <div className="space-y-2 pb-1 text-sm">{children}</div>}
      </div>
    </div>
  );
}
