"use client";

import { useVirtualizer } from "@tanstack/react-virtual";
import { ArrowDown } from "lucide-react";
import { type ReactNode, useCallback, useMemo, useState } from "react";
import { Button } from "@/components/ui/button";
import { Checkbox } from "@/components/ui/field";
import { Query } from "@/components/ui/query";
import { useUrlState } from "@/components/ui/use-url-state";
import type { GoalView, UnitView } from "@/lib/goals/schema";
import { unitsUnder } from "../tree/nodes";
import { useUnits } from "../units";
import { describeBeat } from "./describe-beat";
import { Lane } from "./lane";
import { Line } from "./line";
import { StepLine } from "./step-line";
import { type Beat, narrow } from "./story";
import { useFollow } from "./use-follow";
import { useStory } from "./use-story";
import { WritingNow } from "./writing-now";

const USUAL_ROW_PX = 30;

/** A longer history takes many requests, which would slow the opening of the page. */
const MOST_READ_UNASKED = 2000;

type BeatsProps = { goal: GoalView; beats: Beat[]; only: UnitView[] | null };

function Beats({ goal, beats, only }: BeatsProps): ReactNode {
  const { box, content, away, listeners, letGo, toEnd } = useFollow();
  const { tree } = useUnits();
  const [opened, setOpened] = useState<number[]>([]);
  const list = useVirtualizer({
    count: beats.length,
    getScrollElement: () => box.current,
    getItemKey: useCallback((index: number) => beats[index]?.seq ?? index, [beats]),
    estimateSize: () => USUAL_ROW_PX,
    overscan: 12,
  });
  // At the end, the list's own corrections for rows that change height would read as the reader scrolling up.
  list.shouldAdjustScrollPositionOnItemSizeChange = away ? undefined : () => false;
  const unitAt = (index: number): string => beats[index]?.unit_id ?? tree.top.id;

  function toggle(seq: number): void {
    letGo();
    setOpened(opened.includes(seq) ? opened.filter((other) => other !== seq) : [...opened, seq]);
  }

  function draw(beat: Beat): ReactNode {
    if (beat.type === "run.step") {
      return <StepLine beat={beat} open={opened.includes(beat.seq)} onToggle={() => toggle(beat.seq)} />;
    }
    return <Line {...describeBeat(beat)} at={beat.created_at} />;
  }

  return (
    <div className="relative">
      <figure
        ref={box}
        aria-label="Events"
        // biome-ignore lint/a11y/noNoninteractiveTabindex: A keyboard can scroll only what takes the focus.
        tabIndex={0}
        {...listeners}
        className="max-h-[max(22rem,100dvh-20rem)] overflow-y-auto rounded-lg border -outline-offset-1 [overflow-anchor:none]"
      >
        <div ref={content} className="py-2">
          {beats.length === 0 && <p className="p-4 text-center text-muted">Nothing has happened here yet.</p>}
          <ol style={{ height: list.getTotalSize() }} className="relative">
            {list.getVirtualItems().map(({ key, index, start }) => (
              <li
                key={key}
                ref={list.measureElement}
                data-index={index}
                aria-posinset={index + 1}
                aria-setsize={beats.length}
                style={{ top: start }}
                className="absolute inset-x-0"
              >
                <Lane unitId={unitAt(index)} turns={index === 0 || unitAt(index) !== unitAt(index - 1)}>
                  {beats[index] && draw(beats[index])}
                </Lane>
              </li>
            ))}
          </ol>
          {goal.finished_at === null && (
            <WritingNow goalId={goal.id} runIds={only && new Set(only.flatMap((unit) => unit.run_ids))} />
          )}
        </div>
      </figure>
      {away && (
        <Button size="sm" onClick={toEnd} className="absolute inset-x-0 bottom-3 mx-auto w-fit shadow-overlay">
          <ArrowDown />
          Latest
        </Button>
      )}
    </div>
  );
}

function Heading({ children }: { children?: ReactNode }): ReactNode {
  return (
    <div className="flex min-h-8 items-center gap-3">
      <h2 className="font-semibold text-base">Timeline</h2>
      {children}
    </div>
  );
}

function History({ goal }: { goal: GoalView }): ReactNode {
  const { tree, selected } = useUnits();
  const [scope, setScope] = useUrlState("timeline");
  const reading = useStory(goal.id);
  const task = selected === tree.top.unit ? undefined : tree.byId.get(selected?.id ?? "");
  const focus = scope === "unit" ? task : undefined;
  const only = useMemo(() => (focus ? unitsUnder(focus) : null), [focus]);
  const told = reading.data?.story.beats;
  const beats = useMemo(() => (told && only ? narrow(told, new Set(only.map(({ id }) => id))) : told), [told, only]);
  return (
    <>
      <Heading>
        <span className="grow text-muted tabular-nums">
          {reading.data?.behind && `Catching up: ${reading.data.story.seq.toLocaleString("en-US")} events so far`}
        </span>
        {task && (
          <Checkbox
            label="Selected task only"
            checked={focus !== undefined}
            onChange={(event) => setScope(event.target.checked ? "unit" : "")}
          />
        )}
      </Heading>
      <Query of={reading}>{() => <Beats key={focus?.id} goal={goal} beats={beats ?? []} only={only} />}</Query>
    </>
  );
}

export function Timeline({ goal, events }: { goal: GoalView; events: number }): ReactNode {
  const [isWanted, setWanted] = useState(events <= MOST_READ_UNASKED);
  return (
    <section aria-label="Timeline" className="space-y-3">
      {isWanted ? (
        <History goal={goal} />
      ) : (
        <Heading>
          <Button onClick={() => setWanted(true)}>Read its {events.toLocaleString("en-US")} events</Button>
        </Heading>
      )}
    </section>
  );
}
