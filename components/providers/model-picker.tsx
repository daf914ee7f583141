"use client";

import { useQuery } from "@tanstack/react-query";
import { type ComponentProps, type ReactNode, useId } from "react";
import { useRefusal } from "@/components/api/actor";
import { api } from "@/components/api/client";
import { allProviders } from "@/components/api/lists";
import { Input, Select } from "@/components/ui/field";

export function ProviderSelect(props: ComponentProps<"select"> & { value: string }): ReactNode {
  const providers = useQuery(allProviders).data;
  return (
    <Select {...props}>
      {!providers?.some(({ id }) => id === props.value) && (
        <option value={props.value}>
          {props.value || "Choose a provider"}
          {props.value && providers && " (not connected)"}
        </option>
      )}
      {providers?.map(({ id, scripted }) => (
        <option key={id} value={id}>
          {id}
          {scripted && " (Scripted)"}
        </option>
      ))}
    </Select>
  );
}

/** Offers the provider's models, and takes any other name too, since not every server lists them. */
export function ModelInput({ provider, ...props }: ComponentProps<"input"> & { provider: string }): ReactNode {
  const list = useId();
  const known = useQuery(allProviders).data?.find(({ id }) => id === provider);
  const allowed = useRefusal("providers.manage") === undefined;
  const options = api.providers.models.queryOptions({ input: { id: provider } });
  const models = useQuery({
    ...options,
    // Asking costs a call to the provider, so it is done again only when the provider has changed.
    queryKey: [...options.queryKey, known],
    meta: { immutable: true },
    gcTime: 0,
    enabled: allowed && known !== undefined,
  }).data?.items;
  return (
    <>
      <Input
        mono
        list={list}
        placeholder={models?.length ? "Choose or type a model" : "Type a model's name"}
        {...props}
      />
      <datalist id={list}>
        {models?.map((model) => (
          <option key={model} value={model} />
        ))}
      </datalist>
    </>
  );
}
