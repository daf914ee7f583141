"use client";

import { useMutation, useQuery } from "@tanstack/react-query";
import { ArrowRight, Undo2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { api } from "@/components/api/client";
import { Button, type ButtonProps } from "@/components/ui/button";
import { FormDialog } from "@/components/ui/dialog";
import { Field, Input } from "@/components/ui/field";
import { Form, FormError, FormFooter } from "@/components/ui/form";
import { textIn } from "@/components/ui/form-data";
import { Loading } from "@/components/ui/states";
import { shortHash } from "@/lib/base/hashes";
import type { Channel, ReleaseSummary, RollbackPreview } from "@/lib/releases/schema";

type Subject = { agentId: string; channel: Channel };

function Side({ label, release }: { label: string; release: ReleaseSummary }): ReactNode {
  return (
    <div className="min-w-0">
      <p className="text-muted text-xs">{label}</p>
      <p className="font-semibold text-lg">{release.name}</p>
      <code className="text-muted text-xs">{shortHash(release.revision)}</code>
    </div>
  );
}

/** It keeps the target that it first showed, so a change made meanwhile is refused and never acted on unseen. */
function Target({ preview, onDone }: { preview: RollbackPreview; onDone: () => void }): ReactNode {
  const [{ channel, from, to }] = useState(preview);
  const rollback = useMutation(api.agents.rollback.mutationOptions({ onSuccess: onDone, meta: { inline: true } }));
  const request = { id: from.agent_id, channel, from_release_id: from.id, to_release_id: to.id };
  return (
    <Form onSubmit={(data) => rollback.mutate({ ...request, reason: textIn(data, "reason") })}>
      <div className="grid grid-cols-[1fr_auto_1fr] items-center gap-4 rounded-lg border bg-subtle px-3 py-2.5">
        <Side label="Gets no more work" release={from} />
        <ArrowRight className="text-muted" />
        <Side label={`Takes its ${from.traffic_percent}%`} release={to} />
      </div>
      <Field label="Reason" hint="Optional. It goes in the history.">
        <Input name="reason" />
      </Field>
      <FormFooter of={rollback} cancel="Go back" variant="danger">
        Roll back {from.name} to {to.name}
      </FormFooter>
    </Form>
  );
}

function Preview({ agentId, channel, onDone }: Subject & { onDone: () => void }): ReactNode {
  const preview = useQuery(api.agents.rollbackPreview.queryOptions({ input: { id: agentId, channel }, gcTime: 0 }));
  if (preview.data) {
    return <Target preview={preview.data} onDone={onDone} />;
  }
  return preview.error ? <FormError error={preview.error} /> : <Loading />;
}

export function RollBack({ size, ...subject }: Subject & Pick<ButtonProps, "size">): ReactNode {
  const [seen, setSeen] = useState(subject);
  return (
    <FormDialog
      trigger={
        <Button size={size} permission="releases.manage" onClick={() => setSeen(subject)}>
          {size !== "sm" && <Undo2 />}
          Roll back
        </Button>
      }
      title={seen.channel === "canary" ? "Roll back the canary?" : "Roll back stable?"}
      description="Only future work changes. Runs under way finish, and the revision can never serve again."
    >
      {(close) => <Preview {...seen} onDone={close} />}
    </FormDialog>
  );
}
