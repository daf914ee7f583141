import type { ReactNode } from "react";

export function AuthHeading({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <header className="mb-7 space-y-2 text-center">
      <h1 className="font-semibold text-xl tracking-tight">{title}</h1>
      <p className="text-balance text-muted">{children}</p>
    </header>
  );
}
