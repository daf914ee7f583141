import clsx from "clsx";
import type { ReactNode } from "react";
import { visibleLines, visibleName } from "@/components/diffs/visible-text";

const tints = { old: "bg-danger-soft", new: "bg-ok-soft", found: "bg-hover", foreign: "bg-attention-soft" };

type Cell = { label: string; tint: keyof typeof tints; json: string | null };

export type FieldValues = { field: string; cells: Cell[] };

/** Values are shown as JSON, so that "1", 1, null and an absent field all look different. */
export function FieldTable({ rows }: { rows: FieldValues[] }): ReactNode {
  return rows.map(({ field, cells }) => (
    <div key={field} className="grid gap-x-4 gap-y-2 px-3.5 py-3 md:grid-cols-[9rem_minmax(0,1fr)]">
      <code className="font-medium md:self-center">{visibleName(field)}</code>
      <dl className="grid min-w-0 gap-2 md:auto-cols-fr md:grid-flow-col">
        {cells.map(({ label, tint, json }) => (
          <div key={label} className={clsx("flex min-w-0 items-baseline gap-3 rounded-md px-2.5 py-1.5", tints[tint])}>
            <dt className="w-10 shrink-0 text-muted text-xs">{label}</dt>
            <dd className="min-w-0 whitespace-pre-wrap font-mono text-xs">
              {json === null ? <span className="font-sans text-muted italic">Absent</span> : visibleLines(json)}
            </dd>
          </div>
        ))}
      </dl>
    </div>
  ));
}
