import clsx from "clsx";
import { CircleAlert, CircleCheck, CircleQuestionMark, Hand, Info, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { type Tone, tones } from "./tone";

const icons: Record<Tone, LucideIcon> = {
  neutral: Info,
  active: Info,
  attention: Hand,
  ok: CircleCheck,
  danger: CircleAlert,
  unsure: CircleQuestionMark,
};

type CalloutProps = { tone?: Tone; title?: ReactNode; action?: ReactNode; className?: string; children?: ReactNode };

export function Callout({ tone = "neutral", title, action, className, children }: CalloutProps): ReactNode {
  const Icon = icons[tone];
  return (
    <div
      role={tone === "danger" ? "alert" : "status"}
      className={clsx("flex flex-wrap items-center gap-3 rounded-lg border px-3 py-2.5", tones[tone].box, className)}
    >
      <div className="flex min-w-0 grow basis-64 gap-2.5">
        <Icon className={clsx("h-lh", tones[tone].text)} />
        <div className="min-w-0 grow space-y-0.5 whitespace-pre-line">
          {title && <p className="font-medium">{title}</p>}
          {children && <div>{children}</div>}
        </div>
      </div>
      {action && <div className="flex flex-wrap gap-2">{action}</div>}
    </div>
  );
}
