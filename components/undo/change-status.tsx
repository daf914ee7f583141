import type { ReactNode } from "react";
import { Status } from "@/components/ui/status";
import type { ChangeSummary } from "@/lib/undo/schema";

/** A dismissed change waits for nobody, so it is not amber. */
export function ChangeStatus({ change: { status, dismissed_by } }: { change: ChangeSummary }): ReactNode {
  const dismissed = status === "draft" ? "dismissed" : "left_partial";
  return <Status of="change" value={dismissed_by === null ? status : dismissed} />;
}
