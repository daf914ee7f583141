"use client";

import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { api } from "@/components/api/client";
import { Checkbox, Field, Input, Select, Textarea } from "@/components/ui/field";
import { FieldRow, Form, FormFooter } from "@/components/ui/form";
import { linesIn, textIn } from "@/components/ui/form-data";
import { type ResourceChanges, type ResourceView, resourceKind } from "@/lib/undo/schema";
import { resourceKinds } from "./resource-kinds";

function AccessFields({ kind, saved }: { kind: ResourceView["kind"]; saved?: ResourceView }): ReactNode {
  const tokenHint = saved?.has_token
    ? "One is stored. Leave this empty to keep it."
    : "Stored encrypted, and never shown again.";
  return (
    <>
      {kind === "json_record" && (
        <Field label="Fields" hint="Top-level names, one a line. No other field is shown or written.">
          <Textarea mono name="fields" defaultValue={saved?.fields.join("\n")} required />
        </Field>
      )}
      <FieldRow>
        <Field label="Token or password" hint={tokenHint}>
          <Input mono name="token" type="password" autoComplete="new-password" />
        </Field>
        <Field label="Username" hint="Only with a password. Leave it empty for a bearer token.">
          <Input mono name="username" defaultValue={saved?.username ?? ""} />
        </Field>
      </FieldRow>
      {saved?.has_token && <Checkbox name="forget_token" label="Remove the stored credential" />}
      <Checkbox
        name="allow_private_host"
        label="Allow a private address"
        hint="Needed for this machine or your own network."
        defaultChecked={saved?.allow_private_host}
      />
    </>
  );
}

function accessIn(data: FormData): Omit<ResourceChanges, "id"> {
  const token = data.get("token")?.toString() || (data.has("forget_token") ? null : undefined);
  return {
    fields: linesIn(data, "fields"),
    token,
    username: token === null ? null : (textIn(data, "username") ?? null),
    allow_private_host: data.has("allow_private_host"),
  };
}

export function NewResourceForm({ onDone }: { onDone: () => void }): ReactNode {
  const [kind, setKind] = useState<ResourceView["kind"]>("json_record");
  const create = useMutation(
    api.resources.create.mutationOptions({ onSuccess: onDone, meta: { inline: true }, gcTime: 0 }),
  );
  return (
    <Form
      onSubmit={(data) =>
        create.mutate({ id: textIn(data, "id") ?? "", kind, url: textIn(data, "url") ?? "", ...accessIn(data) })
      }
    >
      <FieldRow>
        <Field label="Resource id" hint="Changes and agents refer to it by this.">
          <Input mono name="id" required />
        </Field>
        <Field label="Kind" hint={resourceKinds[kind].hint}>
          <Select value={kind} onChange={({ target }) => setKind(resourceKind.parse(target.value))}>
            {resourceKind.options.map((option) => (
              <option key={option} value={option}>
                {resourceKinds[option].label}
              </option>
            ))}
          </Select>
        </Field>
      </FieldRow>
      <Field label="Address" hint="Of the record or document itself. Redirects are not followed.">
        <Input mono name="url" type="url" required />
      </Field>
      <AccessFields kind={kind} />
      <FormFooter of={create}>Register</FormFooter>
    </Form>
  );
}

export function EditResourceForm({ resource, onDone }: { resource: ResourceView; onDone: () => void }): ReactNode {
  const update = useMutation(
    api.resources.update.mutationOptions({ onSuccess: onDone, meta: { inline: true }, gcTime: 0 }),
  );
  return (
    <Form onSubmit={(data) => update.mutate({ id: resource.id, ...accessIn(data) })}>
      <AccessFields kind={resource.kind} saved={resource} />
      <FormFooter of={update}>Save</FormFooter>
    </Form>
  );
}
