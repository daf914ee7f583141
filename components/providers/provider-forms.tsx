"use client";

import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { api } from "@/components/api/client";
import { Disclosure } from "@/components/ui/disclosure";
import { Checkbox, Field, Input, Select } from "@/components/ui/field";
import { FieldRow, Form, FormFooter } from "@/components/ui/form";
import { textIn } from "@/components/ui/form-data";
import { type ProviderKind, type ProviderView, providerKind } from "@/lib/models/schema";
import { kindLabels } from "./kinds";
import { PriceFields, pricesIn } from "./price-fields";

function ConnectionFields({ kind, saved }: { kind: ProviderView["kind"]; saved?: ProviderView }): ReactNode {
  const compatible = kind === "openai_compatible";
  const address = (
    <Field
      label="Base URL"
      hint={compatible ? "Ollama's is http://localhost:11434/v1." : "Only for a gateway or a proxy."}
    >
      <Input mono name="base_url" type="url" defaultValue={saved?.base_url ?? ""} required={compatible} />
    </Field>
  );
  const keyHint = saved?.has_api_key
    ? "A key is stored. Leave this empty to keep it, unless the address changes."
    : "It is stored encrypted, and never shown again.";
  return (
    <>
      {compatible && address}
      <Field label="API key" hint={keyHint}>
        <Input
          mono
          name="api_key"
          type="password"
          autoComplete="new-password"
          placeholder={compatible && !saved?.has_api_key ? "If the server needs one" : undefined}
          required={!compatible && !saved}
        />
      </Field>
      {compatible && saved?.has_api_key && <Checkbox name="forget_key" label="Remove the stored key" />}
      <Disclosure summary={compatible ? "Prices" : "Address and prices"} open={saved !== undefined}>
        {!compatible && address}
        <PriceFields provider={saved?.id ?? ""} prices={saved?.prices ?? {}} />
      </Disclosure>
    </>
  );
}

export function NewProviderForm({ onDone }: { onDone?: () => void }): ReactNode {
  const [kind, setKind] = useState<ProviderKind>("anthropic");
  const [typedId, setTypedId] = useState<string>();
  const id = typedId ?? (kind === "openai_compatible" ? "local" : kind);
  const create = useMutation(
    api.providers.create.mutationOptions({ onSuccess: onDone, meta: { inline: true }, gcTime: 0 }),
  );
  return (
    <Form
      onSubmit={(data) =>
        create.mutate({
          id: id.trim(),
          kind,
          base_url: textIn(data, "base_url"),
          api_key: textIn(data, "api_key"),
          prices: pricesIn(data),
        })
      }
    >
      <FieldRow>
        <Field label="Provider">
          <Select value={kind} onChange={({ target }) => setKind(providerKind.parse(target.value))}>
            {providerKind.options.map((option) => (
              <option key={option} value={option}>
                {kindLabels[option]}
                {option === "openai_compatible" && ", such as Ollama"}
              </option>
            ))}
          </Select>
        </Field>
        <Field label="Provider id" hint="Agents refer to it by this.">
          <Input mono value={id} onChange={({ target }) => setTypedId(target.value)} required />
        </Field>
      </FieldRow>
      <ConnectionFields key={kind} kind={kind} />
      <FormFooter of={create} permission="providers.manage">
        Connect
      </FormFooter>
    </Form>
  );
}

export function EditProviderForm({ provider, onDone }: { provider: ProviderView; onDone: () => void }): ReactNode {
  const update = useMutation(
    api.providers.update.mutationOptions({ onSuccess: onDone, meta: { inline: true }, gcTime: 0 }),
  );

  function submit(data: FormData): void {
    update.mutate({
      id: provider.id,
      base_url: textIn(data, "base_url") ?? null,
      api_key: textIn(data, "api_key") ?? (data.has("forget_key") ? null : undefined),
      prices: pricesIn(data),
    });
  }

  return (
    <Form onSubmit={submit}>
      <ConnectionFields kind={provider.kind} saved={provider} />
      <FormFooter of={update}>Save</FormFooter>
    </Form>
  );
}
