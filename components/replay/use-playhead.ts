"use client";

import { useEffect, useEffectEvent, useState } from "react";
import { useUrlState } from "@/components/ui/use-url-state";

/** Safari throws once the address is rewritten too often, and each step that is passed would cost a call to git. */
const REST_MS = 120;

/** Both are indexes. `at` moves at once, and `rested` follows when the scrubbing stops. */
export type Playhead = { at: number; rested: number; moveTo: (index: number) => void };

/** The step that `?step=` names. With none it is the newest, and so follows a run that is at work. */
export function usePlayhead(steps: { id: string }[]): Playhead {
  const [linked, setLinked] = useUrlState("step");
  const [passing, setPassing] = useState<string>();
  const link = useEffectEvent(setLinked);

  useEffect(() => {
    if (passing === linked) {
      // A move may have come between the render and this effect.
      setPassing((latest) => (latest === linked ? undefined : latest));
    } else if (passing !== undefined) {
      const timer = setTimeout(() => link(passing), REST_MS);
      return () => clearTimeout(timer);
    }
  }, [passing, linked]);

  function indexOf(id: string): number {
    const index = steps.findIndex((step) => step.id === id);
    return index === -1 ? steps.length - 1 : index;
  }

  function moveTo(index: number): void {
    const step = steps[index];
    if (step) {
      setPassing(step.id);
    }
  }

  return { at: indexOf(passing ?? linked), rested: indexOf(linked), moveTo };
}
