import type { ReactNode } from "react";
import { Status } from "@/components/ui/status";
import { statuses } from "@/components/ui/statuses";
import { oneLine } from "@/lib/base/text";
import type { UnitView } from "@/lib/goals/schema";
import { Cost } from "../cost";
import { withoutMarks } from "../plain-text";

const GIST_CHARS = 160;

export function UnitIcon({ unit: { status, waits_for, reason } }: { unit: UnitView }): ReactNode {
  if (status === "running" && waits_for === "person") {
    return <Status of="run" value="waiting" reason={reason} as="icon" />;
  }
  return <Status of="unit" value={status} reason={reason} as="icon" />;
}

/** What came of a unit, or else where it stands. */
export function gistOf({ status, output, reason }: UnitView): string {
  const text = (status === "done" && output) || reason || statuses.unit[status].label;
  return oneLine(withoutMarks(text.slice(0, GIST_CHARS)));
}

export function UnitCost({ unit }: { unit: UnitView }): ReactNode {
  return unit.run_ids.length > 0 && <Cost usd={unit.spent_usd} />;
}

/** Its height is fixed, so a change of status moves nothing. */
export function UnitLines({ unit }: { unit: UnitView }): ReactNode {
  return (
    <>
      <span className="flex w-full items-center gap-2 font-medium">
        <UnitIcon unit={unit} />
        <span className="truncate">{unit.title}</span>
      </span>
      <span className="w-full truncate text-muted text-xs">{gistOf(unit)}</span>
      <span className="flex w-full justify-between gap-2 text-muted text-xs">
        <code className="truncate">{unit.agent_id}</code>
        <UnitCost unit={unit} />
      </span>
    </>
  );
}
