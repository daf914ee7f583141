import type { ReactNode } from "react";
import { Status } from "@/components/ui/status";
import type { ChangeView, Reading } from "@/lib/undo/schema";
import { FieldTable, type FieldValues } from "./field-table";
import { StepFrame } from "./step-frame";
import { TextDiff } from "./text-diff";

type Step = ChangeView["steps"][number];

/** Without a reading it shows the step as it was prepared. */
type Shown = { step: Step; reading?: Reading; writing?: "apply" | "undo" };

function cellsOf(index: number, { step, reading, writing }: Shown): FieldValues["cells"] {
  const { before = null, after = null } = step.edits[index] ?? {};
  const now = reading?.edits[index]?.now ?? null;
  if (writing) {
    return [
      { label: "Now", tint: "old", json: now },
      { label: "New", tint: "new", json: writing === "undo" ? before : after },
    ];
  }
  const prepared: FieldValues["cells"] = [
    { label: "Before", tint: "old", json: before },
    { label: "After", tint: "new", json: after },
  ];
  const isForeign = reading?.matches === "neither" && now !== before && now !== after;
  return reading ? [...prepared, { label: "Now", tint: isForeign ? "foreign" : "found", json: now }] : prepared;
}

function DocumentEdit({ step, reading, writing }: Shown): ReactNode {
  const before = step.edits[0]?.before ?? "";
  const after = step.edits[0]?.after ?? "";
  if (reading?.matches !== "neither") {
    return writing === "undo" ? <TextDiff from={after} to={before} /> : <TextDiff from={before} to={after} />;
  }
  const isApplied = step.status === "applied";
  return (
    <>
      <p className="px-3.5 py-2 text-muted">
        How the document now differs from its text {isApplied ? "after" : "before"} this change:
      </p>
      <TextDiff from={isApplied ? after : before} to={reading.edits[0]?.now ?? ""} />
    </>
  );
}

export function StepCard(shown: Shown): ReactNode {
  const { step, reading, writing } = shown;
  const rows = step.edits.flatMap(({ field }, index) =>
    field === null ? [] : { field, cells: cellsOf(index, shown) },
  );
  const status =
    reading && !writing ? (
      <Status of="receipt" value={`matches_${reading.matches}`} />
    ) : (
      <Status of="changeStep" value={step.status} />
    );
  return (
    <StepFrame position={step.position} resourceId={step.resource_id} url={step.url} aside={status}>
      {rows.length > 0 ? <FieldTable rows={rows} /> : <DocumentEdit {...shown} />}
    </StepFrame>
  );
}
