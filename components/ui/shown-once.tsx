import type { ReactNode } from "react";
import { Callout } from "./callout";
import { CopyButton } from "./copy";
import { DialogCancel } from "./dialog";
import { Field, Input } from "./field";
import { FormActions } from "./form";

/** Takes the place of a dialog's form, once that has made a secret. */
export function ShownOnce({ label, hint, value }: { label: string; hint: string; value: string }): ReactNode {
  return (
    <div className="flex flex-col gap-4">
      <Callout tone="attention">Copy it now. It will not be shown again.</Callout>
      <Field label={label} hint={hint}>
        <Input mono readOnly autoFocus value={value} onFocus={(event) => event.target.select()} />
      </Field>
      <FormActions>
        <CopyButton value={value} />
        <DialogCancel>Done</DialogCancel>
      </FormActions>
    </div>
  );
}
