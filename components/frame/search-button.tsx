"use client";

import { Search } from "lucide-react";
import { lazy, type ReactNode, Suspense, useState } from "react";
import { Button } from "@/components/ui/button";
import { useHotkey } from "@/components/ui/use-hotkey";

const CommandPalette = lazy(() => import("./command-palette"));

export function SearchButton(): ReactNode {
  const [open, setOpen] = useState(false);
  useHotkey("mod+k", () => setOpen(!open));
  return (
    <>
      <Button
        variant="ghost"
        size="icon"
        aria-label="Search"
        aria-keyshortcuts="Meta+K Control+K"
        title="Search (⌘K or Ctrl+K)"
        onClick={() => setOpen(true)}
      >
        <Search />
      </Button>
      <Suspense>{open && <CommandPalette onClose={() => setOpen(false)} />}</Suspense>
    </>
  );
}
