"use client";

import clsx from "clsx";
import { Check } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useUrlState } from "@/components/ui/use-url-state";

export type GuideStep = {
  id: string;
  title: string;
  description: string;
  /** What it has produced. A step that has a result is done. */
  result: string | undefined;
  content: (next: () => void) => ReactNode;
};

function Marker({ number, done, open }: { number: number; done: boolean; open: boolean }): ReactNode {
  return (
    <span
      className={clsx(
        "grid size-6 shrink-0 place-items-center rounded-full border font-medium text-xs tabular-nums",
        done && "border-ok/30 bg-ok-soft text-ok",
        !done && (open ? "border-transparent bg-accent-solid text-on-solid" : "border-line-strong text-muted"),
      )}
    >
      {done ? <Check role="img" aria-label="Done" className="size-3.5" /> : number}
    </span>
  );
}

/** Opens at the first step left to do. That step stays open once it is done, until the person moves on. */
export function StepList({ steps }: { steps: GuideStep[] }): ReactNode {
  const [first] = useState((steps.find((step) => step.result === undefined) ?? steps.at(-1))?.id);
  const [openId, open] = useUrlState("step", first);
  return (
    <ol aria-label="Steps" className="divide-y border-y">
      {steps.map(({ id, title, description, result, content }, index) => (
        <li key={id}>
          <h2>
            <button
              type="button"
              aria-expanded={id === openId}
              onClick={() => open(id)}
              className="flex w-full items-center gap-3 rounded py-4 text-left"
            >
              <Marker number={index + 1} done={result !== undefined} open={id === openId} />
              <span className="shrink-0 font-semibold text-base">{title}</span>
              <span className="ml-auto truncate text-muted">{result}</span>
            </button>
          </h2>
          {id === openId && (
            <div className="-mt-2 pb-6 md:pl-9">
              <p className="mb-5 text-muted">{description}</p>
              {content(() => open(steps[index + 1]?.id ?? id))}
            </div>
          )}
        </li>
      ))}
    </ol>
  );
}
