"use client";

import { Play } from "lucide-react";
import type { ReactNode } from "react";
import { client } from "@/components/api/client";
import { AgentSelect } from "@/components/teams/agent-select";
import { Button } from "@/components/ui/button";
import { Confirm } from "@/components/ui/confirm";
import { Field } from "@/components/ui/field";
import { textIn } from "@/components/ui/form-data";
import type { UnitView } from "@/lib/goals/schema";

/** Only a reconciliation waits for a person before it has begun. */
export function waitsToBeStarted({ status, waits_for }: UnitView): boolean {
  return status === "pending" && waits_for === "person";
}

export function StartReconciling({ unit: { id, agent_id } }: { unit: UnitView }): ReactNode {
  return (
    <Confirm
      trigger={
        <Button variant="primary" permission="goals.write">
          <Play />
          Start
        </Button>
      }
      title="Start the reconciliation"
      description="The agent begins from git's merge of both changes, with their diffs and any notes."
      action="Start"
      onConfirm={(data) => client.units.start({ id, agent_id: textIn(data, "agent_id") })}
    >
      <Field label="Agent">
        <AgentSelect name="agent_id" required blank="Choose an agent" defaultValue={agent_id ?? undefined} />
      </Field>
    </Confirm>
  );
}
