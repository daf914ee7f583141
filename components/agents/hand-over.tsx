"use client";

import type { ReactNode } from "react";
import { PersonSelect } from "@/components/access/person-select";
import { useOwnerRefusal } from "@/components/api/actor";
import { client } from "@/components/api/client";
import { Button } from "@/components/ui/button";
import { Confirm } from "@/components/ui/confirm";
import { textIn } from "@/components/ui/form-data";
import type { AgentSummary } from "@/lib/agents/schema";

export function HandOver({ agent: { id, name, owner } }: { agent: AgentSummary }): ReactNode {
  const refusal = useOwnerRefusal(owner.id, "people.manage");
  return (
    <Confirm
      trigger={
        <Button permission="agents.hand_over_own" refusal={refusal}>
          Hand over
        </Button>
      }
      title={`Hand ${name} over`}
      description="Its owner can freeze it without being a release manager."
      action="Change the owner"
      onConfirm={(data) => client.agents.handOver({ id, user_id: textIn(data, "user_id") ?? owner.id })}
    >
      <PersonSelect label="Owner" permission="read" initial={owner.id} />
    </Confirm>
  );
}
