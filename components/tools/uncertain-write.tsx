"use client";

import { useMutation } from "@tanstack/react-query";
import { ShieldQuestionMark } from "lucide-react";
import { type ReactNode, useState } from "react";
import { api } from "@/components/api/client";
import { NeedActions, NeedCard } from "@/components/goals/need-card";
import { Button } from "@/components/ui/button";
import { Field, Input } from "@/components/ui/field";
import { FormError } from "@/components/ui/form";
import { CallArguments } from "./call-arguments";

type UncertainWriteProps = { id: string; tool: string; input: string; cause: string; subject?: ReactNode };

export function UncertainWrite({ id, tool, input, cause, subject }: UncertainWriteProps): ReactNode {
  const [notes, setNotes] = useState("");
  const settle = useMutation(api.mcpWrites.settle.mutationOptions({ meta: { inline: true } }));
  const choice = (happened: boolean, label: string): ReactNode => (
    <Button
      permission="changes.decide"
      pending={settle.isPending && settle.variables.happened === happened}
      onClick={() => settle.mutate({ id, happened, notes })}
    >
      {label}
    </Button>
  );
  return (
    <NeedCard icon={<ShieldQuestionMark />} title="Did this write take effect?" subject={subject}>
      <CallArguments tool={tool} input={input} />
      <p>
        <strong className="font-medium">Its outcome is unknown:</strong> {cause}
      </p>
      <p className="text-muted">
        Look in the system that it writes to. Until you answer, no retry, restart or fork sends it again. If it took no
        effect, the agent may make the call anew.
      </p>
      <Field label="Notes for the agent">
        <Input value={notes} placeholder="Optional" onChange={({ target }) => setNotes(target.value)} />
      </Field>
      <FormError error={settle.error} />
      <NeedActions>
        {choice(true, "It took effect")}
        {choice(false, "It took no effect")}
      </NeedActions>
    </NeedCard>
  );
}
