"use client";

import { queryOptions, useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";

/** Not `lazy`, since React shows a fallback for 300 ms at the least, and a connection that drops would fail the page. */
const renderer = queryOptions({
  queryKey: ["markdown renderer"],
  queryFn: async () => (await import("./rendered-markdown")).default,
  meta: { immutable: true },
});

/** Text from a model or a person. It shows as plain text until the renderer has loaded. */
export function Markdown({ children }: { children: string }): ReactNode {
  const Rendered = useQuery(renderer).data;
  return Rendered ? <Rendered>{children}</Rendered> : <p className="markdown whitespace-pre-wrap">{children}</p>;
}
