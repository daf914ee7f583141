"use client";

import { useMutation, useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { toast } from "sonner";
import { useActor } from "@/components/api/actor";
import { api } from "@/components/api/client";
import { Button } from "@/components/ui/button";
import { FormDialog } from "@/components/ui/dialog";
import { Fact, Facts } from "@/components/ui/facts";
import { Field, Input } from "@/components/ui/field";
import { Form, FormFooter } from "@/components/ui/form";
import { Link } from "@/components/ui/link";
import { List, Row } from "@/components/ui/list";
import { Section } from "@/components/ui/page";
import { Query } from "@/components/ui/query";
import { formText } from "@/lib/access/forms";
import type { PersonView } from "@/lib/access/schema";
import { NewPasswordField } from "./new-password-field";
import { roleWords } from "./role-choice";
import { describeWaysIn } from "./ways-in";

function PasswordForm({ onDone }: { onDone: () => void }): ReactNode {
  const { email } = useActor();
  const change = useMutation(
    api.people.changePassword.mutationOptions({
      onSuccess: () => {
        toast.success("Password changed");
        onDone();
      },
      meta: { inline: true },
      gcTime: 0,
    }),
  );
  return (
    <Form
      onSubmit={(data) =>
        change.mutate({ current_password: formText(data, "current"), new_password: formText(data, "password") })
      }
    >
      <input hidden readOnly autoComplete="username" value={email} />
      <Field label="Current password">
        <Input name="current" type="password" autoComplete="current-password" required />
      </Field>
      <NewPasswordField label="New password" />
      <FormFooter of={change} cancel="Cancel">
        Save password
      </FormFooter>
    </Form>
  );
}

function Details({ person }: { person: PersonView }): ReactNode {
  const ways = person.ways_in ?? [];
  const refusal = ways.includes("password") ? undefined : "You have no password. An admin's reset link sets one.";
  return (
    <>
      <Section
        title="Sign-in"
        actions={
          <FormDialog
            title="Change password"
            description="Your other browsers will be signed out. Your API tokens go on working."
            trigger={<Button refusal={refusal}>Change password</Button>}
          >
            {(close) => <PasswordForm onDone={close} />}
          </FormDialog>
        }
      >
        <Facts>
          <Fact label="Name">{person.name}</Fact>
          <Fact label="Email">{person.email}</Fact>
          <Fact label="Signs in with">{describeWaysIn(ways)}</Fact>
          <Fact label="Scripts">
            <Link href="/settings?tab=tokens" className="link">
              API tokens
            </Link>
          </Fact>
        </Facts>
      </Section>
      <Section title="Your roles" description="An admin can change them.">
        <List label="Your roles">
          {person.roles.map((one) => (
            <Row key={one} title={roleWords[one].label} detail={roleWords[one].does} />
          ))}
        </List>
      </Section>
    </>
  );
}

export function Account(): ReactNode {
  const person = useQuery(api.people.get.queryOptions({ input: { id: useActor().id } }));
  return <Query of={person}>{(loaded) => <Details person={loaded} />}</Query>;
}
