"use client";

import type { ReactNode } from "react";
import { client } from "@/components/api/client";
import { Button } from "@/components/ui/button";
import { Confirm } from "@/components/ui/confirm";
import type { UnitView } from "@/lib/goals/schema";

const REACHES = {
  fork: "and drops out of its comparison. The rest of the goal goes on",
  task: "with every task that depends on it. The rest of the goal goes on",
  goal: "and nothing is merged",
};

function nounFor({ rival_of, parent_id }: UnitView): keyof typeof REACHES {
  if (rival_of !== null) {
    return "fork";
  }
  return parent_id === null ? "goal" : "task";
}

export function CancelUnit({ unit }: { unit: UnitView }): ReactNode {
  const { id, title } = unit;
  const noun = nounFor(unit);
  return (
    <Confirm
      trigger={
        <Button variant="ghost" permission="goals.write">
          Cancel {noun}
        </Button>
      }
      title={`Cancel this ${noun}?`}
      description={`"${title}" stops for good, ${REACHES[noun]}.`}
      action={`Cancel the ${noun}`}
      danger
      onConfirm={() => client.units.cancel({ id })}
    />
  );
}
