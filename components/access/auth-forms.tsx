"use client";

import { type ReactNode, useActionState } from "react";
import { joinAction } from "@/app/(auth)/join/actions";
import { resetPasswordAction } from "@/app/(auth)/reset-password/actions";
import { setUpAction } from "@/app/(auth)/setup/actions";
import { signInAction } from "@/app/(auth)/sign-in/actions";
import { Button } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { Field, Input } from "@/components/ui/field";
import type { FormState } from "@/lib/access/schema";
import { NewPasswordField } from "./new-password-field";

type AuthFormProps = {
  action: (previous: FormState, form: FormData) => Promise<FormState>;
  submit: string;
  children: (values: FormState["values"]) => ReactNode;
};

function AuthForm({ action, submit, children }: AuthFormProps): ReactNode {
  const [state, send, pending] = useActionState(action, { error: null, values: {} });
  return (
    <form action={send} className="flex flex-col gap-4">
      {children(state.values)}
      {state.error && <Callout tone="danger">{state.error}</Callout>}
      <Button type="submit" variant="primary" pending={pending} className="mt-2">
        {submit}
      </Button>
    </form>
  );
}

export function SignInForm({ next }: { next: string }): ReactNode {
  return (
    <AuthForm action={signInAction} submit="Sign in">
      {(values) => (
        <>
          <input type="hidden" name="next" value={next} />
          <Field label="Email">
            <Input name="email" type="email" autoComplete="username" defaultValue={values.email} required autoFocus />
          </Field>
          <Field label="Password">
            <Input name="password" type="password" autoComplete="current-password" required />
          </Field>
        </>
      )}
    </AuthForm>
  );
}

export function SetUpForm({ token }: { token: string }): ReactNode {
  return (
    <AuthForm action={setUpAction} submit="Create account">
      {(values) => (
        <>
          <input type="hidden" name="token" value={token} />
          <Field label="Name" hint="It goes on the commits that you approve.">
            <Input name="name" autoComplete="name" defaultValue={values.name} required autoFocus />
          </Field>
          <Field label="Email">
            <Input name="email" type="email" autoComplete="username" defaultValue={values.email} required />
          </Field>
          <NewPasswordField label="Password" />
        </>
      )}
    </AuthForm>
  );
}

type LinkProps = { token: string; email: string };

/** The address is the link's. It is in the form so that a password manager stores it. */
function LinkFields({ token, email }: LinkProps): ReactNode {
  return (
    <>
      <input type="hidden" name="token" value={token} />
      <Field label="Email">
        <Input type="email" autoComplete="username" value={email} readOnly className="bg-subtle text-muted" />
      </Field>
    </>
  );
}

export function JoinForm({ formerName, ...link }: LinkProps & { formerName: string | undefined }): ReactNode {
  return (
    <AuthForm action={joinAction} submit="Create account">
      {(values) => (
        <>
          <LinkFields {...link} />
          <Field label="Name" hint="It goes on the commits that you approve.">
            <Input
              name="name"
              autoComplete="name"
              defaultValue={formerName ?? values.name}
              readOnly={formerName !== undefined}
              required
            />
          </Field>
          <NewPasswordField label="Password" />
        </>
      )}
    </AuthForm>
  );
}

export function ResetPasswordForm(link: LinkProps): ReactNode {
  return (
    <AuthForm action={resetPasswordAction} submit="Save password">
      {() => (
        <>
          <LinkFields {...link} />
          <NewPasswordField label="New password" />
        </>
      )}
    </AuthForm>
  );
}
