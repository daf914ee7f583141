"use client";

import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { api } from "@/components/api/client";
import { Field, Input } from "@/components/ui/field";
import { Form, FormFooter } from "@/components/ui/form";
import { textIn } from "@/components/ui/form-data";
import { formatMoment } from "@/components/ui/format-time";
import { ShownOnce } from "@/components/ui/shown-once";
import { RoleChoice, rolesIn } from "./role-choice";

export function InviteForm(): ReactNode {
  const invite = useMutation(api.invitations.create.mutationOptions({ meta: { inline: true }, gcTime: 0 }));
  if (invite.data) {
    const hint = `Send it to ${invite.data.email} yourself. It works once, until ${formatMoment(invite.data.expires_at)}.`;
    return <ShownOnce label="Invitation link" hint={hint} value={invite.data.url} />;
  }
  return (
    <Form onSubmit={(data) => invite.mutate({ email: textIn(data, "email") ?? "", roles: rolesIn(data) })}>
      <Field label="Email">
        <Input name="email" type="email" autoComplete="off" required />
      </Field>
      <RoleChoice initial={["member"]} />
      <FormFooter of={invite} cancel="Cancel">
        Create invitation
      </FormFooter>
    </Form>
  );
}
