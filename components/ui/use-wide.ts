"use client";

import { useSyncExternalStore } from "react";

/** Tailwind's `md`. */
const WIDE = "(min-width: 48rem)";

function watchWidth(onChange: () => void): () => void {
  const query = window.matchMedia(WIDE);
  query.addEventListener("change", onChange);
  return () => query.removeEventListener("change", onChange);
}

/** False on a phone. For what should not even be loaded there; a class is enough to hide something. */
export function useWide(): boolean {
  return useSyncExternalStore(
    watchWidth,
    () => window.matchMedia(WIDE).matches,
    () => false,
  );
}
