"use client";

import { useHotkey } from "@/components/ui/use-hotkey";

function moveFocus(step: 1 | -1): void {
  const rows = [...document.querySelectorAll<HTMLElement>("[data-row]")].filter((row) => row.offsetParent !== null);
  const current = rows.findIndex((row) => row.contains(document.activeElement));
  rows[current === -1 ? 0 : current + step]?.focus();
}

/** j and k walk every row on the page, from one list into the next. */
export function useRowKeys(): void {
  useHotkey("j", () => moveFocus(1));
  useHotkey("k", () => moveFocus(-1));
}
