"use client";

import { useSyncExternalStore } from "react";
import { useUrlChoice } from "@/components/ui/use-url-state";

export type Layout = "split" | "unified";

/** Tailwind's `lg`. */
const ROOM_FOR_TWO = "(width >= 64rem)";

function watchWidth(onChange: () => void): () => void {
  const query = matchMedia(ROOM_FOR_TWO);
  query.addEventListener("change", onChange);
  return () => query.removeEventListener("change", onChange);
}

/** The choice in the address holds only where two columns fit. */
export function useLayout(): [Layout, (layout: Layout) => void] {
  const [chosen, choose] = useUrlChoice("layout", ["split", "unified"]);
  const hasRoom = useSyncExternalStore(
    watchWidth,
    () => matchMedia(ROOM_FOR_TWO).matches,
    () => false,
  );
  return [hasRoom ? chosen : "unified", choose];
}
