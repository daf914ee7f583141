"use client";

import clsx from "clsx";
import type { ComponentProps, ReactNode } from "react";
import { describeFailure } from "@/components/api/failure";
import { Button, type ButtonProps } from "./button";
import { Callout } from "./callout";
import { DialogCancel } from "./dialog";

type FormProps = Omit<ComponentProps<"form">, "onSubmit"> & { onSubmit: (data: FormData) => void };

/** A column of fields that keeps what was typed, whatever the server answers. */
export function Form({ onSubmit, className, ...props }: FormProps): ReactNode {
  return (
    <form
      // Should it be sent before the script has loaded, its fields stay out of the address.
      method="post"
      {...props}
      className={clsx("flex flex-col gap-4", className)}
      onSubmit={(event) => {
        event.preventDefault();
        event.stopPropagation();
        onSubmit(new FormData(event.currentTarget));
      }}
    />
  );
}

/** Shows the failure of a mutation that has `meta: { inline: true }`. */
export function FormError({ error }: { error: unknown }): ReactNode {
  return error ? <Callout tone="danger">{describeFailure(error)}</Callout> : null;
}

export function FormActions({ children }: { children: ReactNode }): ReactNode {
  return <div className="flex flex-wrap items-center justify-end gap-2 pt-1 max-md:*:grow">{children}</div>;
}

type FormFooterProps = ButtonProps & {
  of: { error: unknown; isPending: boolean };
  /** In a dialog, the label of the button that closes it. */
  cancel?: string;
};

/** Ends a form with the failure of its mutation, if any, and the button that sends it. */
export function FormFooter({ of: { error, isPending }, cancel, ...button }: FormFooterProps): ReactNode {
  return (
    <>
      <FormError error={error} />
      <FormActions>
        {cancel && <DialogCancel>{cancel}</DialogCancel>}
        <Button type="submit" variant="primary" pending={isPending} {...button} />
      </FormActions>
    </>
  );
}

/** Fields side by side where there is room. */
export function FieldRow({ children }: { children: ReactNode }): ReactNode {
  return <div className="grid gap-4 sm:auto-cols-fr sm:grid-flow-col">{children}</div>;
}
