"use client";

import { ChevronsDownUp, ChevronsUpDown, Hand, Search } from "lucide-react";
import { type ReactNode, useMemo, useRef } from "react";
import { Button } from "@/components/ui/button";
import { Input } from "@/components/ui/field";
import { useHotkey } from "@/components/ui/use-hotkey";
import { useUnits } from "../units";
import { type TreeNode, walk } from "./nodes";
import { canCollapse, type Folding } from "./use-folding";

type ToolbarProps = {
  search: string;
  onSearch: (search: string) => void;
  found: Set<TreeNode> | null;
  folding: Folding;
};

export function Toolbar({ search, onSearch, found, folding }: ToolbarProps): ReactNode {
  const { tree, selectedNode, select } = useUnits();
  const input = useRef<HTMLInputElement>(null);
  const waiting = useMemo(() => walk(tree.top).filter(({ need }) => need !== null), [tree]);
  const hits = [...(found ?? [])];
  const place = hits.findIndex(({ id }) => id === selectedNode?.id) + 1;
  const foldAll = folding.collapsed.size > 0 ? "Expand all" : "Collapse all";

  function selectNext(among: TreeNode[], step: 1 | -1 = 1): void {
    const current = among.findIndex(({ id }) => id === selectedNode?.id);
    const next = among.at(current === -1 ? Math.min(step, 0) : (current + step) % among.length);
    if (next) {
      select(next.id);
    }
  }

  useHotkey("/", () => input.current?.focus());
  useHotkey("n", () => selectNext(waiting));
  return (
    <div className="flex items-center gap-1 border-b p-1.5">
      <div className="relative min-w-0 grow">
        <Search className="pointer-events-none absolute top-1/2 left-2 -translate-y-1/2 text-muted" />
        <Input
          ref={input}
          type="search"
          aria-label="Search the tree"
          aria-keyshortcuts="/"
          placeholder="Search"
          value={search}
          onChange={(event) => onSearch(event.target.value)}
          onKeyDown={({ key, shiftKey }) => key === "Enter" && selectNext(hits, shiftKey ? -1 : 1)}
          className="border-transparent pl-8"
        />
      </div>
      <span aria-live="polite" className="whitespace-nowrap px-1 text-muted text-xs tabular-nums">
        {found && (place > 0 ? `${place} of ${hits.length}` : `${hits.length} found`)}
      </span>
      {waiting.length > 0 && (
        <Button
          size="sm"
          title="Go to the next (n)"
          aria-keyshortcuts="n"
          onClick={() => selectNext(waiting)}
          className="border-attention/30! bg-attention-soft! text-attention! tabular-nums"
        >
          <Hand className="size-3.5" />
          {waiting.length} waiting
        </Button>
      )}
      {(folding.collapsed.size > 0 || tree.top.children.some(canCollapse)) && (
        <Button variant="ghost" size="icon" aria-label={foldAll} title={foldAll} onClick={folding.toggleAll}>
          {folding.collapsed.size > 0 ? <ChevronsUpDown /> : <ChevronsDownUp />}
        </Button>
      )}
    </div>
  );
}
