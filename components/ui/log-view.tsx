"use client";

import clsx from "clsx";
import { type ReactNode, useLayoutEffect, useRef } from "react";

const NEAR_END_PX = 16;

type LogViewProps = { label: string; text: string /** Where it opens. */; from?: "start" | "end"; className?: string };

/** Plain output. It follows new text only while it is scrolled to the end. */
export function LogView({ label, text, from = "end", className }: LogViewProps): ReactNode {
  const box = useRef<HTMLElement>(null);
  const following = useRef(from === "end");

  useLayoutEffect(() => {
    if (following.current && text !== "") {
      box.current?.scrollTo({ top: box.current.scrollHeight });
    }
  }, [text]);

  return (
    <figure
      ref={box}
      aria-label={label}
      // biome-ignore lint/a11y/noNoninteractiveTabindex: A keyboard can scroll only what takes the focus.
      tabIndex={0}
      onScroll={({ currentTarget: { scrollHeight, scrollTop, clientHeight } }) => {
        following.current = scrollHeight - scrollTop - clientHeight < NEAR_END_PX;
      }}
      className={clsx("max-h-80 overflow-y-auto rounded-lg border bg-subtle p-3 -outline-offset-1", className)}
    >
      <pre className="wrap-anywhere whitespace-pre-wrap text-xs leading-5">{text}</pre>
    </figure>
  );
}
