"use client";

import clsx from "clsx";
import { Check, ChevronsUpDown } from "lucide-react";
import { type ComponentProps, createContext, type ReactNode, use, useId } from "react";

type Wiring = Pick<ComponentProps<"input">, "id" | "aria-describedby" | "aria-invalid">;

const WiringContext = createContext<Wiring>({});

type FieldProps = { label: string; hint?: ReactNode; error?: string; className?: string; children: ReactNode };

/** Labels the one control inside it. An error takes the place of the hint. */
export function Field({ label, hint, error, className, children }: FieldProps): ReactNode {
  const id = useId();
  const note = error ?? hint;
  const wiring = { id, "aria-describedby": note ? `${id}-note` : undefined, "aria-invalid": error !== undefined };
  return (
    <div className={clsx("flex min-w-0 flex-col gap-1.5", className)}>
      <label htmlFor={id} className="self-start font-medium">
        {label}
      </label>
      <WiringContext value={wiring}>{children}</WiringContext>
      {note && (
        <p id={`${id}-note`} className={clsx("text-xs", error ? "text-danger" : "text-muted")}>
          {note}
        </p>
      )}
    </div>
  );
}

// Under 16 px, a phone zooms in on the control that has the focus.
const control = clsx(
  "w-full min-w-0 rounded-md border border-line-strong bg-page px-2.5 text-lg text-fg -outline-offset-1 md:text-sm",
  "placeholder:text-muted/80 disabled:bg-subtle disabled:text-muted aria-invalid:border-danger",
);

/** `mono` is for ids, paths and commands, which a keyboard must not correct. */
type Mono = { mono?: boolean };

const verbatim = { spellCheck: false, autoCapitalize: "none", autoCorrect: "off", autoComplete: "off" };

export function Input({ mono, className, ...props }: ComponentProps<"input"> & Mono): ReactNode {
  return (
    <input
      {...use(WiringContext)}
      {...(mono ? verbatim : {})}
      {...props}
      className={clsx(control, "h-11 tabular-nums md:h-8", mono && "font-mono", className)}
    />
  );
}

/** Grows with its text, from `rows` lines. */
export function Textarea({ mono, rows = 3, className, ...props }: ComponentProps<"textarea"> & Mono): ReactNode {
  return (
    <textarea
      {...use(WiringContext)}
      {...(mono ? verbatim : {})}
      {...props}
      rows={rows}
      style={{ minHeight: `calc(${rows}lh + 0.75rem)` }}
      className={clsx(
        control,
        "field-sizing-content max-h-96 py-2.25 supports-[field-sizing:content]:resize-none md:py-1.25",
        mono && "font-mono",
        className,
      )}
    />
  );
}

export function Select({ className, ...props }: ComponentProps<"select">): ReactNode {
  return (
    <div className={clsx("relative min-w-0", className)}>
      <select
        {...use(WiringContext)}
        {...props}
        className={clsx(control, "h-11 appearance-none truncate pr-8 md:h-8")}
      />
      <ChevronsUpDown className="pointer-events-none absolute inset-y-0 right-2.5 my-auto size-3.5 text-muted" />
    </div>
  );
}

type CheckboxProps = ComponentProps<"input"> & { label: ReactNode; hint?: ReactNode };

export function Checkbox({ label, hint, className, ...props }: CheckboxProps): ReactNode {
  const id = useId();
  return (
    <div className={className}>
      <label className="relative flex min-h-11 cursor-pointer items-center gap-2 max-md:py-2.5 md:min-h-6">
        <input
          type="checkbox"
          aria-describedby={hint ? id : undefined}
          {...props}
          className="peer size-4 shrink-0 appearance-none rounded border border-muted/70 bg-page checked:border-transparent checked:bg-accent-solid disabled:opacity-50"
        />
        <Check className="pointer-events-none invisible absolute left-0.5 size-3 stroke-3 text-on-solid peer-checked:visible" />
        {label}
      </label>
      {hint && (
        <p id={id} className="pl-6 text-muted text-xs max-md:-mt-2">
          {hint}
        </p>
      )}
    </div>
  );
}
