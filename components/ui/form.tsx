"use client";

import clsx from "clsx";
import type { ComponentProps, ReactNode } from "react";
import { describeFailure } from "@/components/api/failure";
import { Callout } from "./callout";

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

/** Fields side by side where there is room. */
export function FieldRow({ children }: { children: ReactNode }): ReactNode {
  return <div className="grid gap-4 sm:auto-cols-fr sm:grid-flow-col">{children}</div>;
}
