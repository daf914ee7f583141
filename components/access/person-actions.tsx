"use client";

import { useMutation } from "@tanstack/react-query";
import { KeyRound, Pencil, UserMinus } from "lucide-react";
import type { ReactElement, ReactNode } from "react";
import { api, client } from "@/components/api/client";
import { Button } from "@/components/ui/button";
import { Confirm } from "@/components/ui/confirm";
import { Dialog } from "@/components/ui/dialog";
import { Form, FormFooter } from "@/components/ui/form";
import { formatMoment } from "@/components/ui/format-time";
import { ShownOnce } from "@/components/ui/shown-once";
import type { PersonView } from "@/lib/access/schema";
import { RoleChoice, rolesIn } from "./role-choice";

function ResetLink({ id }: { id: string }): ReactNode {
  const issue = useMutation(api.people.resetLink.mutationOptions({ meta: { inline: true }, gcTime: 0 }));
  if (issue.data) {
    const hint = `Send it to them yourself. It works once, until ${formatMoment(issue.data.expires_at)}.`;
    return <ShownOnce label="Reset link" hint={hint} value={issue.data.url} />;
  }
  return (
    <Form onSubmit={() => issue.mutate({ id })}>
      <FormFooter of={issue} cancel="Cancel">
        Make a reset link
      </FormFooter>
    </Form>
  );
}

function opener(label: string, icon: ReactNode): ReactElement {
  return (
    <Button variant="ghost" size="icon" permission="people.manage" aria-label={label} title={label}>
      {icon}
    </Button>
  );
}

export function PersonActions({ person: { id, name, roles } }: { person: PersonView }): ReactNode {
  return (
    <>
      <Confirm
        trigger={opener(`Change the roles of ${name}`, <Pencil />)}
        title={`Roles of ${name}`}
        description="A change holds from their next request, for their tokens too."
        action="Save roles"
        onConfirm={(data) => client.people.update({ id, roles: rolesIn(data) })}
      >
        <RoleChoice initial={roles} />
      </Confirm>
      <Dialog
        trigger={opener(`Reset the password of ${name}`, <KeyRound />)}
        title={`Reset the password of ${name}`}
        description="Whoever opens the link sets a new password, which signs out every other browser and ends their tokens and notifications. Until then, nothing changes."
      >
        <ResetLink id={id} />
      </Dialog>
      <Confirm
        trigger={opener(`Remove ${name}`, <UserMinus />)}
        title={`Remove ${name}?`}
        description="They are signed out at once, and their tokens are revoked. Their goals go on, and records keep their name."
        action={`Remove ${name}`}
        danger
        onConfirm={() => client.people.remove({ id })}
      />
    </>
  );
}
