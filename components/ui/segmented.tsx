"use client";

import clsx from "clsx";
import type { ReactNode } from "react";

type SegmentedProps<Value extends string> = {
  label: string;
  options: readonly { value: Value; label: ReactNode }[];
  value: Value;
  onChange: (value: Value) => void;
  className?: string;
};

/** A choice among a few views or filters. */
export function Segmented<Value extends string>(props: SegmentedProps<Value>): ReactNode {
  const { label, options, value, onChange, className } = props;
  return (
    <fieldset
      aria-label={label}
      className={clsx("scrolls-sideways flex min-w-0 rounded-lg bg-hover p-0.5 md:w-fit", className)}
    >
      {options.map((option) => (
        <button
          key={option.value}
          type="button"
          aria-pressed={option.value === value}
          onClick={() => onChange(option.value)}
          className="flex h-11 shrink-0 grow items-center justify-center gap-1.5 rounded-md border border-transparent px-2.5 font-medium text-muted -outline-offset-2 hover:text-fg aria-pressed:border-line-strong aria-pressed:bg-page aria-pressed:text-fg md:h-7"
        >
          {option.label}
        </button>
      ))}
    </fieldset>
  );
}
