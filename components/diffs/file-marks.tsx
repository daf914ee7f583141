import { type LucideIcon, SquareArrowRight, SquareDot, SquareMinus, SquarePlus } from "lucide-react";
import type { ReactNode } from "react";
import type { ChangedFile } from "@/lib/proposals/schema";

const looks: Record<ChangedFile["status"], { icon: LucideIcon; label: string; colour: string }> = {
  added: { icon: SquarePlus, label: "Added", colour: "text-ok" },
  modified: { icon: SquareDot, label: "Modified", colour: "text-muted" },
  deleted: { icon: SquareMinus, label: "Deleted", colour: "text-danger" },
  renamed: { icon: SquareArrowRight, label: "Renamed", colour: "text-muted" },
};

export function FileStatus({ status }: Pick<ChangedFile, "status">): ReactNode {
  const { icon: Icon, label, colour } = looks[status];
  return (
    <span role="img" aria-label={label} title={label} className={colour}>
      <Icon className="size-3.5" />
    </span>
  );
}

export function LineCounts({ additions, deletions }: Pick<ChangedFile, "additions" | "deletions">): ReactNode {
  return (
    <span className="inline-flex shrink-0 gap-1.5 font-mono font-normal text-xs tabular-nums">
      {additions > 0 && <span className="text-ok">+{additions.toLocaleString("en")}</span>}
      {deletions > 0 && <span className="text-danger">−{deletions.toLocaleString("en")}</span>}
    </span>
  );
}
