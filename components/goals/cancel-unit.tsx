"use client";

import type { ReactNode } from "react";
import { client } from "@/components/api/client";
import { Button } from "@/components/ui/button";
import { Confirm } from "@/components/ui/confirm";
import type { UnitView } from "@/lib/goals/schema";

export function CancelUnit({ unit: { id, title, parent_id } }: { unit: UnitView }): ReactNode {
  const noun = parent_id ? "task" : "goal";
  const reach = parent_id
    ? "with every task that depends on it. The rest of the goal goes on"
    : "and nothing is merged";
  return (
    <Confirm
      trigger={
        <Button variant="ghost" permission="goals.write">
          Cancel {noun}
        </Button>
      }
      title={`Cancel this ${noun}?`}
      description={`"${title}" stops for good, ${reach}.`}
      action={`Cancel the ${noun}`}
      danger
      onConfirm={() => client.units.cancel({ id })}
    />
  );
}
