"use client";

import { type ReactNode, useActionState } from "react";
import { setUpAction } from "@/app/(auth)/setup/actions";
import { signInAction } from "@/app/(auth)/sign-in/actions";
import { Button } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { Field, Input } from "@/components/ui/field";
import type { FormState } from "@/lib/access/schema";
import { limits } from "@/lib/base/limits";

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
          <Field label="Password" hint={`${limits.shortestPassword} characters or more.`}>
            <Input
              name="password"
              type="password"
              autoComplete="new-password"
              minLength={limits.shortestPassword}
              required
            />
          </Field>
        </>
      )}
    </AuthForm>
  );
}
