import type { ReactNode } from "react";

export function Logo({ className }: { className: string }): ReactNode {
  return (
    <svg viewBox="0 0 32 32" aria-hidden="true" className={className}>
      <rect width="32" height="32" rx="8" className="fill-fg" />
      <path
        d="M10.5 23.5V8.5h7a4.5 4.5 0 0 1 0 9h-2.5c3.5 0 3.5 6 7.5 6"
        strokeWidth="2.75"
        strokeLinecap="round"
        strokeLinejoin="round"
        className="fill-none stroke-page"
      />
    </svg>
  );
}
