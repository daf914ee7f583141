import clsx from "clsx";
import { LoaderCircle } from "lucide-react";
import type { ReactNode } from "react";
import { Badge } from "./badge";
import { type StatusKind, type StatusOf, statuses } from "./statuses";
import { tones } from "./tone";

type StatusProps<Kind extends StatusKind> = {
  of: Kind;
  value: StatusOf<Kind>;
  /** `explained` spells out what the others show on hover. */
  as?: "badge" | "icon" | "explained";
  /** The cause in this case, in place of the general explanation. */
  reason?: string | null;
};

export function Status<Kind extends StatusKind>({ of, value, as = "badge", reason }: StatusProps<Kind>): ReactNode {
  const { icon: Icon, tone, label, explanation } = statuses[of][value];
  const why = reason ?? explanation;
  const icon = <Icon className={clsx(Icon === LoaderCircle && "animate-spin")} />;
  if (as === "icon") {
    return (
      <span role="img" aria-label={label} title={`${label}. ${why}`} className={clsx("inline-flex", tones[tone].text)}>
        {icon}
      </span>
    );
  }
  const badge = (
    <Badge tone={tone} title={why}>
      {icon}
      {label}
    </Badge>
  );
  if (as === "badge") {
    return badge;
  }
  return (
    <span className="inline-flex max-w-full flex-wrap items-center gap-x-2 gap-y-1">
      {badge}
      <span className="min-w-0 text-muted">{why}</span>
    </span>
  );
}

export function ScriptedBadge(): ReactNode {
  return <Status of="origin" value="scripted" />;
}

export function SimulationBadge(): ReactNode {
  return <Status of="origin" value="simulation" />;
}
