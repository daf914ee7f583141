"use client";

import type { ReactNode } from "react";
import { useLoaded } from "@/components/api/use-loaded";

/** Text from a model or a person. It shows as plain text until the renderer has loaded. */
export function Markdown({ children }: { children: string }): ReactNode {
  const Rendered = useLoaded("markdown", () => import("./rendered-markdown")).data?.default;
  return Rendered ? <Rendered>{children}</Rendered> : <p className="markdown whitespace-pre-wrap">{children}</p>;
}
