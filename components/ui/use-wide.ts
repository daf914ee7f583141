"use client";

import { useCallback, useSyncExternalStore } from "react";

/** Tailwind's breakpoints. */
const WIDE = { md: "(min-width: 48rem)", lg: "(min-width: 64rem)", xl: "(min-width: 80rem)" };

/** False on a phone. For what should not even be loaded there; a class is enough to hide something. */
export function useWide(from: keyof typeof WIDE = "md"): boolean {
  const watchWidth = useCallback(
    (onChange: () => void) => {
      const query = window.matchMedia(WIDE[from]);
      query.addEventListener("change", onChange);
      return () => query.removeEventListener("change", onChange);
    },
    [from],
  );
  return useSyncExternalStore(
    watchWidth,
    () => window.matchMedia(WIDE[from]).matches,
    () => false,
  );
}
