"use client";

import clsx from "clsx";
import { Bot, CircleAlert } from "lucide-react";
import { createContext, type ReactNode, use } from "react";
import { nameOf, type Sketch } from "./sketch";

export type Drawing = {
  sketch: Sketch;
  selected: string | undefined;
  faulty: ReadonlySet<string | undefined>;
  workerAgentId: string | undefined;
  select(key: string): void;
};

export const DrawingContext = createContext<Drawing | null>(null);

export function TaskCard({ taskKey }: { taskKey: string }): ReactNode {
  const drawing = use(DrawingContext);
  const text = drawing?.sketch.texts.get(taskKey);
  if (!drawing || !text) {
    return null;
  }
  const faulty = drawing.faulty.has(taskKey);
  return (
    <button
      type="button"
      aria-pressed={drawing.selected === taskKey}
      onClick={() => drawing.select(taskKey)}
      className={clsx(
        "flex size-full min-w-0 flex-col justify-center gap-0.5 rounded-lg border bg-page px-3 py-2 text-left",
        "ring-accent aria-pressed:border-accent aria-pressed:ring-1",
        faulty ? "border-danger" : "border-line-strong",
      )}
    >
      <span className="flex w-full items-center justify-between gap-2 font-medium">
        <span className="truncate">{nameOf(drawing.sketch, taskKey)}</span>
        {faulty && <CircleAlert role="img" aria-label="Has a fault" className="text-danger" />}
      </span>
      <span className="w-full truncate text-muted text-xs">{text.prompt.slice(0, 100) || "No prompt yet"}</span>
      <span className="flex w-full items-center gap-1 text-muted text-xs">
        <Bot className="size-3.5" />
        <span className="truncate font-mono">{text.agent_id || drawing.workerAgentId || "No agent"}</span>
      </span>
    </button>
  );
}
