"use client";

import { lazy, type ReactNode, Suspense } from "react";

const RenderedMarkdown = lazy(() => import("./rendered-markdown"));

export type MarkdownProps = { children: string /** The text is still being written. */; streaming?: boolean };

/** Text from a model or a person. It shows as plain text until the renderer has loaded. */
export function Markdown(props: MarkdownProps): ReactNode {
  return (
    <Suspense fallback={<p className="markdown whitespace-pre-wrap">{props.children}</p>}>
      <RenderedMarkdown {...props} />
    </Suspense>
  );
}
