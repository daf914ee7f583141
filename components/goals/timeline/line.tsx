import clsx from "clsx";
import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { formatMoment } from "@/components/ui/format-time";
import { type Tone, tones } from "@/components/ui/tone";

const TIME = { hour: "2-digit", minute: "2-digit", hourCycle: "h23" } as const;

const today = new Intl.DateTimeFormat(undefined, TIME);
const earlier = new Intl.DateTimeFormat(undefined, { ...TIME, month: "short", day: "numeric" });

function When({ at }: { at: string }): ReactNode {
  const date = new Date(at);
  const isToday = date.toDateString() === new Date().toDateString();
  return (
    <time dateTime={at} title={formatMoment(at)} className="shrink-0 pt-1.5 text-muted text-xs tabular-nums">
      {(isToday ? today : earlier).format(date)}
    </time>
  );
}

export type LineProps = { icon: LucideIcon; tone?: Tone; headline: ReactNode; children?: ReactNode };

/** One row of the timeline: a mark, a headline, and what there is to read under it. */
export function Line({ icon: Icon, tone = "neutral", headline, children, at }: LineProps & { at?: string }): ReactNode {
  return (
    <div className="flex min-w-0 grow gap-2.5 px-3.5 py-px">
      <Icon className={clsx("mt-1.5", tones[tone].text)} />
      <div className="min-w-0 grow">
        <div className="flex items-start gap-3">
          <div className="min-w-0 grow py-1 text-sm">{headline}</div>
          {at && <When at={at} />}
        </div>
        {children && <div className="space-y-2 pb-1.5 text-sm">{children}</div>}
      </div>
    </div>
  );
}
