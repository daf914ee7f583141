"use client";

import { Bot, PencilLine, RotateCcw } from "lucide-react";
import type { ReactNode } from "react";
import { client } from "@/components/api/client";
import { Button, ButtonLink } from "@/components/ui/button";
import { Confirm } from "@/components/ui/confirm";
import { Field, Textarea } from "@/components/ui/field";
import { textIn } from "@/components/ui/form-data";
import { Section } from "@/components/ui/page";
import type { Clash } from "./use-conflict";

function Way({ effect, children }: { effect: string; children: ReactNode }): ReactNode {
  return (
    <li className="flex flex-col gap-3 p-4 md:items-start">
      {children}
      <p className="text-muted">{effect}</p>
    </li>
  );
}

export function Notes({ hint }: { hint: string }): ReactNode {
  return (
    <Field label="Notes" hint={`Optional. ${hint}`}>
      <Textarea name="notes" />
    </Field>
  );
}

function Reconcile({ conflict: { id } }: Clash): ReactNode {
  return (
    <Way effect="An agent combines both changes in a new unit. Its result goes through review.">
      <Confirm
        trigger={
          <Button variant="primary" permission="proposals.decide">
            <Bot />
            Reconcile
          </Button>
        }
        title="Reconcile"
        description="A new unit takes this proposal's place. It starts by itself if the goal has a reconciler agent, and otherwise waits for you to choose one."
        action="Reconcile"
        onConfirm={(data) => client.conflicts.reconcile({ id, notes: textIn(data, "notes") })}
      >
        <Notes hint="The agent reads them with both diffs." />
      </Confirm>
    </Way>
  );
}

function Restart({ conflict: { id, can_restart }, branch }: Clash): ReactNode {
  const effect = can_restart
    ? `The proposal is rejected, and its work is done again from ${branch} as it is now.`
    : "No agent wrote this change, so there is no work to do again.";
  return (
    <Way effect={effect}>
      <Confirm
        trigger={
          <Button permission="proposals.decide" disabled={!can_restart}>
            <RotateCcw />
            Restart
          </Button>
        }
        title="Restart"
        description={`${effect} Its files and conversation are left behind.`}
        action="Reject and restart"
        onConfirm={(data) => client.conflicts.restart({ id, notes: textIn(data, "notes") })}
      >
        <Notes hint="They are all that is new to the agent." />
      </Confirm>
    </Way>
  );
}

export function WaysForward(clash: Clash): ReactNode {
  return (
    <Section title="Choose a way forward" description="Only one can be taken.">
      <div className="@container">
        <ul className="grid rounded-lg border @max-lg:divide-y @lg:grid-cols-3 @lg:divide-x">
          <Reconcile {...clash} />
          <Restart {...clash} />
          <Way
            effect={`You settle each file in a three-way editor. The result lands on ${clash.branch}, with no agent.`}
          >
            <ButtonLink
              href={`/conflicts/${clash.conflict.id}/resolve`}
              permission="proposals.decide"
              refusal={clash.proposal.approval_refusal}
            >
              <PencilLine />
              Resolve manually
            </ButtonLink>
          </Way>
        </ul>
      </div>
    </Section>
  );
}
