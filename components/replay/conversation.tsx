"use client";

import { type ReactNode, useLayoutEffect, useRef, useState } from "react";
import { CallDetail, CallLabel } from "@/components/runs/tool-call";
import { Transcript } from "@/components/runs/transcript";
import { Button } from "@/components/ui/button";
import { Duration } from "@/components/ui/figures";
import { Link } from "@/components/ui/link";
import { plural } from "@/lib/base/text";
import type { TrajectoryStep } from "@/lib/goals/exploration/replay-schema";
import { callsIn } from "./describe-step";

const STEPS_AT_A_TIME = 40;

function StepInFull({ step }: { step: TrajectoryStep }): ReactNode {
  const { content } = step;
  if (content.kind === "tool") {
    return (
      <>
        <CallLabel call={content} />
        <CallDetail call={content} />
      </>
    );
  }
  const calls = callsIn(content);
  return (
    <>
      <Transcript steps={[step]} />
      {calls.length > 0 && (
        <p className="ml-9 text-muted">
          Calls <code className="text-xs">{calls.join(", ")}</code>
        </p>
      )}
    </>
  );
}

type ConversationProps = { earlier: TrajectoryStep[]; step: TrajectoryStep; runId: string };

/** All that was said up to a step, which is open at the end and kept in view. */
export function Conversation({ earlier, step, runId }: ConversationProps): ReactNode {
  const pane = useRef<HTMLElement>(null);
  const current = useRef<HTMLElement>(null);
  const [room, setRoom] = useState(STEPS_AT_A_TIME);
  const hidden = earlier.length - room;

  useLayoutEffect(() => {
    if (current.current?.dataset.step === step.id) {
      pane.current?.scrollTo({ top: current.current.offsetTop - pane.current.clientHeight / 4 });
    }
  }, [step.id]);

  return (
    <section
      ref={pane}
      aria-label="Conversation"
      className="relative max-h-[max(16rem,100dvh-25rem)] space-y-4 overflow-y-auto pb-1 lg:sticky lg:top-6 lg:max-h-[calc(100dvh-13rem)] lg:pr-3"
    >
      {hidden > 0 && (
        <Button onClick={() => setRoom(room + STEPS_AT_A_TIME)}>Show more ({plural(hidden, "earlier step")})</Button>
      )}
      {earlier.length > 0 && <Transcript steps={earlier.slice(-room)} />}
      <article ref={current} data-step={step.id} aria-label="This step" className="rounded-lg border border-accent/40">
        <header className="flex flex-wrap items-baseline gap-x-3 rounded-t-[7px] bg-accent-soft px-3 py-1.5 text-xs">
          <h2 className="grow font-medium text-accent">Step {earlier.length + 1}</h2>
          {step.run_id !== runId && (
            <Link href={`/runs/${step.run_id}/replay?step=${step.id}`} className="link">
              Inherited from an earlier run
            </Link>
          )}
          {step.duration_ms > 0 && <Duration ms={step.duration_ms} />}
        </header>
        <div key={step.id} className="space-y-3 p-3">
          <StepInFull step={step} />
        </div>
      </article>
    </section>
  );
}
