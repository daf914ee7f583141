"use client";

import { useState } from "react";
import { useUrlState } from "@/components/ui/use-url-state";

/** `target` is a new object for each jump, so that asking for the same file again scrolls again. */
export type Jump = { target: { path: string }; to: (path: string) => void };

export function useJump(): Jump {
  const [linked, setLinked] = useUrlState("file");
  const [target, setTarget] = useState({ path: linked });
  function to(path: string): void {
    setLinked(path);
    setTarget({ path });
  }
  return { target, to };
}
