"use client";

import { Tabs as Primitive } from "radix-ui";
import type { ReactNode } from "react";
import { useUrlState } from "./use-url-state";

export type Tab = { value: string; label: string; count?: number; content: ReactNode };

type TabsProps = { label: string; param?: string; tabs: readonly [Tab, ...Tab[]] };

/** On a phone the open tab can lie past the edge. Only its list is scrolled, and never the page. */
function centre(tab: HTMLElement | null): void {
  const list = tab?.parentElement;
  if (tab && list) {
    list.scrollLeft = tab.offsetLeft - (list.clientWidth - tab.offsetWidth) / 2;
  }
}

/** The open tab is kept in the address, and is the only one mounted. */
export function Tabs({ label, param = "tab", tabs }: TabsProps): ReactNode {
  const [value, setValue] = useUrlState(param, tabs[0].value);
  const open = tabs.find((tab) => tab.value === value) ?? tabs[0];
  return (
    <Primitive.Root value={open.value} onValueChange={setValue}>
      <Primitive.List
        aria-label={label}
        className="scrolls-sideways relative mb-6 flex gap-3 shadow-[inset_0_-1px_var(--color-line)] md:gap-5"
      >
        {tabs.map((tab) => (
          <Primitive.Trigger
            key={tab.value}
            ref={tab === open ? centre : undefined}
            value={tab.value}
            className="flex h-11 shrink-0 items-center justify-center gap-1.5 border-transparent border-b-2 font-medium text-muted -outline-offset-2 hover:text-fg aria-selected:border-fg aria-selected:text-fg max-md:min-w-11 md:h-9"
          >
            {tab.label}
            {tab.count !== undefined && (
              <span className="font-normal text-muted text-xs tabular-nums">{tab.count}</span>
            )}
          </Primitive.Trigger>
        ))}
      </Primitive.List>
      <Primitive.Content key={open.value} value={open.value} tabIndex={-1} className="outline-none">
        {open.content}
      </Primitive.Content>
    </Primitive.Root>
  );
}
