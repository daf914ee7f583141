"use client";

import clsx from "clsx";
import { ChevronLeft, ChevronRight } from "lucide-react";
import { memo, type ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { useHotkey } from "@/components/ui/use-hotkey";
import type { TrajectoryStep } from "@/lib/goals/exploration/replay-schema";
import { changesFiles, hasFailed, nameOfStep } from "./describe-step";
import type { Playhead } from "./use-playhead";

/** With more steps than this, the gaps between their marks would leave no room for the marks. */
const SPACED_STEPS = 60;

type Steps = { steps: TrajectoryStep[]; runId: string };

/** A tall mark is a step that changed files, and a faint one is inherited. */
const Marks = memo(function Marks({ steps, runId }: Steps): ReactNode {
  return (
    <div aria-hidden className={clsx("absolute inset-0 flex items-center", steps.length <= SPACED_STEPS && "*:mx-px")}>
      {steps.map(({ id, content, run_id }, index) => {
        const isChange = changesFiles(steps, index);
        const colour = isChange ? "bg-accent" : "bg-line-strong";
        return (
          <span
            key={id}
            className={clsx(
              "min-w-0 flex-1 rounded-xs",
              isChange ? "h-3.5" : "h-1.5",
              hasFailed(content) ? "bg-danger" : colour,
              run_id !== runId && "opacity-45",
            )}
          />
        );
      })}
    </div>
  );
});

export function Scrubber({ steps, runId, playhead: { at, moveTo } }: Steps & { playhead: Playhead }): ReactNode {
  const content = steps[at]?.content;
  const share = 100 / steps.length;
  useHotkey("ArrowLeft", () => moveTo(at - 1));
  useHotkey("ArrowRight", () => moveTo(at + 1));
  useHotkey("[", () => moveTo(steps.findLastIndex((_, index) => index < at && changesFiles(steps, index))));
  useHotkey("]", () => moveTo(steps.findIndex((_, index) => index > at && changesFiles(steps, index))));
  return (
    <div className="flex min-w-0 grow basis-full items-center gap-2 md:basis-0">
      <Button size="icon" aria-label="Previous step" aria-disabled={at === 0} onClick={() => moveTo(at - 1)}>
        <ChevronLeft />
      </Button>
      <div className="relative h-11 min-w-0 grow rounded outline-accent outline-offset-2 has-focus-visible:outline-2 md:h-8">
        <Marks steps={steps} runId={runId} />
        <span
          className="absolute inset-y-0 my-auto h-6 w-1 -translate-x-1/2 rounded-full bg-fg ring-2 ring-page"
          style={{ left: `${(at + 0.5) * share}%` }}
        />
        <input
          type="range"
          aria-label="Step"
          aria-valuetext={content && `Step ${at + 1} of ${steps.length}: ${nameOfStep(content)}`}
          min={1}
          max={steps.length}
          value={at + 1}
          onChange={(event) => moveTo(event.currentTarget.valueAsNumber - 1)}
          className="absolute inset-y-0 h-full cursor-pointer opacity-0"
          // It runs from the middle of the first mark to the middle of the last, so that a press lands on its own mark.
          style={{ left: `calc(${share / 2}% - 0.5rem)`, width: `calc(${100 - share}% + 1rem)` }}
        />
      </div>
      <Button size="icon" aria-label="Next step" aria-disabled={at === steps.length - 1} onClick={() => moveTo(at + 1)}>
        <ChevronRight />
      </Button>
    </div>
  );
}
