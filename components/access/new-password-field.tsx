import type { ReactNode } from "react";
import { Field, Input } from "@/components/ui/field";
import { limits } from "@/lib/base/limits";

export function NewPasswordField({ label }: { label: string }): ReactNode {
  return (
    <Field label={label} hint={`${limits.shortestPassword} characters or more.`}>
      <Input name="password" type="password" autoComplete="new-password" minLength={limits.shortestPassword} required />
    </Field>
  );
}
