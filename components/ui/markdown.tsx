"use client";

import { lazy, type ReactNode, Suspense } from "react";

type MarkdownProps = { children: string };

function PlainText({ children }: MarkdownProps): ReactNode {
  return <p className="markdown whitespace-pre-wrap">{children}</p>;
}

// A connection that drops while the renderer loads must not take the page with it.
const RenderedMarkdown = lazy(() => import("./rendered-markdown").catch(() => ({ default: PlainText })));

/** Text from a model or a person. It shows as plain text until the renderer has loaded. */
export function Markdown(props: MarkdownProps): ReactNode {
  return (
    <Suspense fallback={<PlainText {...props} />}>
      <RenderedMarkdown {...props} />
    </Suspense>
  );
}
