"use client";

import { useUrlChoice } from "@/components/ui/use-url-state";
import { useWide } from "@/components/ui/use-wide";

export type Layout = "split" | "unified";

/** The choice in the address holds only where two columns fit. */
export function useLayout(): [Layout, (layout: Layout) => void] {
  const [chosen, choose] = useUrlChoice("layout", ["split", "unified"]);
  return [useWide("lg") ? chosen : "unified", choose];
}
