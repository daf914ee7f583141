"use client";

import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { useActor } from "@/components/api/actor";
import { api } from "@/components/api/client";
import { Field, Input, Select } from "@/components/ui/field";
import { Form, FormFooter } from "@/components/ui/form";
import { numberIn, textIn } from "@/components/ui/form-data";
import { ShownOnce } from "@/components/ui/shown-once";
import { covers, role } from "@/lib/access/roles";
import { RoleChoice, rolesIn } from "./role-choice";

export function NewTokenForm(): ReactNode {
  const held = useActor().roles;
  const offered = role.options.filter((one) => covers(held, one));
  const create = useMutation(api.tokens.create.mutationOptions({ meta: { inline: true }, gcTime: 0 }));
  if (create.data) {
    return <ShownOnce label="Token" hint="Send it in the header Authorization: Bearer." value={create.data.token} />;
  }

  function submit(data: FormData): void {
    create.mutate({
      name: textIn(data, "name") ?? "",
      roles: rolesIn(data),
      expires_in_days: numberIn(data, "days"),
    });
  }

  return (
    <Form onSubmit={submit}>
      <Field label="Name">
        <Input name="name" placeholder="What will use it" autoComplete="off" required />
      </Field>
      <RoleChoice offered={offered} initial={["viewer"]} />
      <Field label="Expires">
        <Select name="days" defaultValue="90">
          <option value="7">In 7 days</option>
          <option value="90">In 90 days</option>
          <option value="365">In a year</option>
          <option value="">Never</option>
        </Select>
      </Field>
      <FormFooter of={create} cancel="Cancel">
        Create token
      </FormFooter>
    </Form>
  );
}
