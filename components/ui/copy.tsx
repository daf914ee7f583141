"use client";

import { Copy } from "lucide-react";
import type { ReactNode } from "react";
import { toast } from "sonner";
import { Button } from "./button";

async function copy(text: string): Promise<void> {
  try {
    await navigator.clipboard.writeText(text);
    toast.success("Copied", { id: "copy" });
  } catch {
    toast.error("The browser refused the clipboard. Select the text and copy it.", { id: "copy", description: text });
  }
}

export function CopyButton({ value, children = "Copy" }: { value: string; children?: ReactNode }): ReactNode {
  return (
    <Button onClick={() => copy(value)}>
      <Copy />
      {children}
    </Button>
  );
}

/** An id or a hash. A press copies all of it, however little `length` shows. */
export function CopyId({ value, length }: { value: string; length?: number }): ReactNode {
  return (
    <button
      type="button"
      title={`Copy ${value}`}
      onClick={() => copy(value)}
      className="relative inline-flex max-w-full items-center gap-1.5 rounded font-mono text-muted text-xs after:absolute after:inset-x-0 after:-inset-y-3.5 hover:text-fg md:after:-inset-y-1"
    >
      <span className="sr-only">Copy </span>
      <span className="truncate">{value.slice(0, length)}</span>
      <Copy className="size-3" />
    </button>
  );
}
