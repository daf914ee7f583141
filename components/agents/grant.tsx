"use client";

import { useMutation, useQuery } from "@tanstack/react-query";
import { useParams } from "next/navigation";
import type { ReactNode } from "react";
import { api } from "@/components/api/client";
import { Button } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { FormDialog } from "@/components/ui/dialog";
import { Fact, Facts } from "@/components/ui/facts";
import { Checkbox, Field, Input, Textarea } from "@/components/ui/field";
import { FieldRow, Form, FormFooter } from "@/components/ui/form";
import { linesIn, textIn } from "@/components/ui/form-data";
import { Section } from "@/components/ui/page";
import { Query } from "@/components/ui/query";
import type { GrantView, Preset } from "@/lib/agents/harnesses/schema";

type GrantProps = { id: string; grant: GrantView; preset: Preset | undefined };

const DESCRIPTION = "All that it may use beyond its workspace and its project's hosts.";

/** An empty value leaves a credential as it is. */
function credentialsIn(data: FormData, names: string[]): Record<string, string | null> {
  const changes = names.map((name) => [name, data.has(`remove.${name}`) ? null : textIn(data, `value.${name}`)]);
  const [name, value] = [textIn(data, "name"), textIn(data, "value")];
  const added = name || value ? [[name ?? "", value ?? ""]] : [];
  return Object.fromEntries([...changes, ...added].filter(([, given]) => given !== undefined));
}

function GrantForm({ id, grant, preset, close }: GrantProps & { close: () => void }): ReactNode {
  const save = useMutation(api.harnesses.changeGrant.mutationOptions({ onSuccess: close, meta: { inline: true } }));
  const suggested = isEmpty(grant) ? preset : undefined;
  const names = suggested?.credentials ?? grant.credentials;

  function submit(data: FormData): void {
    save.mutate({
      id,
      credentials: credentialsIn(data, names),
      allowed_hosts: linesIn(data, "allowed_hosts") ?? [],
      readable_paths: linesIn(data, "readable_paths") ?? [],
      in_simulations: data.has("in_simulations"),
    });
  }

  return (
    <Form onSubmit={submit}>
      {names.map((name) => (
        <div key={name} className="flex items-end gap-4">
          <Field label={name} className="grow">
            <Input mono type="password" name={`value.${name}`} placeholder={suggested ? "" : "Unchanged"} />
          </Field>
          {!suggested && (
            <Checkbox name={`remove.${name}`} label="Remove" aria-label={`Remove ${name}`} className="md:pb-1" />
          )}
        </div>
      ))}
      <FieldRow>
        <Field label="New credential">
          <Input mono name="name" placeholder="VARIABLE_NAME" />
        </Field>
        <Field label="Its value">
          <Input mono type="password" name="value" />
        </Field>
      </FieldRow>
      <Field label="Allowed hosts" hint="Its model's API, at least. One on each line.">
        <Textarea mono rows={1} name="allowed_hosts" defaultValue={(suggested ?? grant).allowed_hosts.join("\n")} />
      </Field>
      <Field label="Readable paths" hint="Folders that its program needs. One on each line.">
        <Textarea mono rows={1} name="readable_paths" defaultValue={grant.readable_paths.join("\n")} />
      </Field>
      <Checkbox
        name="in_simulations"
        label="Give these credentials and hosts to simulations too"
        hint="An agent needs them to reach its model. Leave this off if they can change anything outside."
        defaultChecked={grant.in_simulations}
      />
      <FormFooter of={save} cancel="Cancel">
        Save grant
      </FormFooter>
    </Form>
  );
}

function isEmpty({ credentials, allowed_hosts }: GrantView): boolean {
  return credentials.length + allowed_hosts.length === 0;
}

function Granted({ label, items }: { label: string; items: string[] }): ReactNode {
  return (
    <Fact label={label}>
      {items.length > 0 ? <code className="wrap-anywhere text-xs">{items.join(", ")}</code> : "None"}
    </Fact>
  );
}

function SavedGrant({ id, preset }: Omit<GrantProps, "grant">): ReactNode {
  const query = useQuery(api.harnesses.grant.queryOptions({ input: { id } }));
  const grant = query.data;
  const edit = grant && (
    <FormDialog
      title={`Grant to ${id}`}
      description="It holds for every revision, from the agent's next start. Whoever can give the agent a task can have it use these."
      trigger={<Button permission="tools.manage">Edit grant</Button>}
    >
      {(close) => <GrantForm id={id} grant={grant} preset={preset} close={close} />}
    </FormDialog>
  );
  return (
    <Section title="Grant" description={DESCRIPTION} actions={edit}>
      <Query of={query}>
        {(granted) => (
          <>
            {granted.credentials_lost && (
              <Callout tone="attention">
                Its credentials no longer match keys/master.key. Restore that file, or edit the grant and enter them
                again. Saving the grant drops the old ones.
              </Callout>
            )}
            {preset && isEmpty(granted) && (
              <Callout tone="attention">
                {preset.name} cannot reach a model until an admin grants it a key and a host.
              </Callout>
            )}
            <Facts>
              <Granted label="Credentials" items={granted.credentials} />
              <Granted label="Hosts" items={granted.allowed_hosts} />
              <Granted label="Paths" items={granted.readable_paths} />
              <Fact label="Simulations">
                {granted.in_simulations ? "Get all of this" : "Get no credentials or hosts"}
              </Fact>
            </Facts>
          </>
        )}
      </Query>
    </Section>
  );
}

/** The agent is the one in the address, whatever id the draft has come to hold. */
export function Grant({ preset }: Pick<GrantProps, "preset">): ReactNode {
  const { id } = useParams<{ id?: string }>();
  if (id === undefined) {
    return <Section title="Grant" description="Create the agent first. Its credentials and hosts are granted here." />;
  }
  return <SavedGrant id={id} preset={preset} />;
}
