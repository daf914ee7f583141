"use client";

import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { api } from "@/components/api/client";
import { Disclosure } from "@/components/ui/disclosure";
import { Checkbox, Field, Input } from "@/components/ui/field";
import { Form, FormFooter } from "@/components/ui/form";
import { textIn } from "@/components/ui/form-data";
import { ShownOnce } from "@/components/ui/shown-once";
import { announcedType } from "@/lib/base/events";
import type { WebhookView } from "@/lib/webhooks/schema";

function ReceiverFields({ saved }: { saved?: WebhookView }): ReactNode {
  return (
    <>
      <Field label="URL">
        <Input name="url" type="url" mono placeholder="https://example.com/reins" defaultValue={saved?.url} required />
      </Field>
      <Checkbox
        name="private"
        label="Allow a private address"
        hint="For a receiver on this machine or its network."
        defaultChecked={saved?.allow_private_host}
      />
      <Disclosure summary="Events" open={saved !== undefined}>
        <div className="grid gap-x-4 font-mono sm:grid-cols-2">
          {announcedType.options.map((type) => (
            <Checkbox key={type} name={type} label={type} defaultChecked={saved?.events?.includes(type) ?? true} />
          ))}
        </div>
      </Disclosure>
    </>
  );
}

function receiverIn(data: FormData): Pick<WebhookView, "url" | "events" | "allow_private_host"> {
  const events = announcedType.options.filter((type) => data.has(type));
  return {
    url: textIn(data, "url") ?? "",
    events: events.length === announcedType.options.length ? null : events,
    allow_private_host: data.has("private"),
  };
}

export function NewWebhookForm(): ReactNode {
  const create = useMutation(api.webhooks.create.mutationOptions({ meta: { inline: true }, gcTime: 0 }));
  if (create.data) {
    return (
      <ShownOnce
        label="Signing secret"
        hint="Any Standard Webhooks library verifies requests with it."
        value={create.data.secret}
      />
    );
  }
  return (
    <Form onSubmit={(data) => create.mutate({ id: textIn(data, "id") ?? "", ...receiverIn(data) })}>
      <Field label="Id">
        <Input name="id" mono placeholder="deploys" required />
      </Field>
      <ReceiverFields />
      <FormFooter of={create} cancel="Cancel">
        Add webhook
      </FormFooter>
    </Form>
  );
}

export function EditWebhookForm({ webhook, onDone }: { webhook: WebhookView; onDone: () => void }): ReactNode {
  const update = useMutation(api.webhooks.update.mutationOptions({ onSuccess: onDone, meta: { inline: true } }));
  return (
    <Form onSubmit={(data) => update.mutate({ id: webhook.id, ...receiverIn(data) })}>
      <ReceiverFields saved={webhook} />
      <FormFooter of={update} cancel="Cancel">
        Save
      </FormFooter>
    </Form>
  );
}
