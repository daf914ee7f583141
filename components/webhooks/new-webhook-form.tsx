"use client";

import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { api } from "@/components/api/client";
import { Button } from "@/components/ui/button";
import { DialogCancel } from "@/components/ui/dialog";
import { Disclosure } from "@/components/ui/disclosure";
import { Checkbox, Field, Input } from "@/components/ui/field";
import { Form, FormActions, FormError } from "@/components/ui/form";
import { textIn } from "@/components/ui/form-data";
import { ShownOnce } from "@/components/ui/shown-once";
import { announcedType } from "@/lib/base/events";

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

  function submit(data: FormData): void {
    const events = announcedType.options.filter((type) => data.has(type));
    create.mutate({
      id: textIn(data, "id") ?? "",
      url: textIn(data, "url") ?? "",
      events: events.length === announcedType.options.length ? null : events,
      allow_private_host: data.has("private"),
    });
  }

  return (
    <Form onSubmit={submit}>
      <Field label="Id">
        <Input name="id" mono placeholder="deploys" required />
      </Field>
      <Field label="URL">
        <Input name="url" type="url" mono placeholder="https://example.com/reins" required />
      </Field>
      <Checkbox name="private" label="Allow a private address" hint="For a receiver on this machine or its network." />
      <Disclosure summary="Events">
        <div className="grid gap-x-4 font-mono sm:grid-cols-2">
          {announcedType.options.map((type) => (
            <Checkbox key={type} name={type} label={type} defaultChecked />
          ))}
        </div>
      </Disclosure>
      <FormError error={create.error} />
      <FormActions>
        <DialogCancel />
        <Button type="submit" variant="primary" pending={create.isPending}>
          Add webhook
        </Button>
      </FormActions>
    </Form>
  );
}
