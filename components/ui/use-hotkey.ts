"use client";

import { useEffect, useEffectEvent } from "react";

const TAKES_KEYS = "input:not([type=checkbox]), textarea, select, [contenteditable], [role=dialog], [role=menu]";

/** A single key, such as "j", stays quiet in a field or an overlay. "mod+k" is ⌘K or Ctrl+K, and works everywhere. */
export function useHotkey(keys: string, onPress: () => void): void {
  const onKeyDown = useEffectEvent((event: KeyboardEvent) => {
    const mod = event.metaKey || event.ctrlKey;
    const taken = !mod && event.target instanceof Element && event.target.closest(TAKES_KEYS) !== null;
    if (keys === (mod ? `mod+${event.key}` : event.key) && !event.altKey && !taken) {
      event.preventDefault();
      onPress();
    }
  });

  useEffect(() => {
    document.addEventListener("keydown", onKeyDown);
    return () => document.removeEventListener("keydown", onKeyDown);
  }, []);
}
