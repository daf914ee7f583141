"use client";

import { Braces, Plus, Workflow } from "lucide-react";
import dynamic from "next/dynamic";
import { type ReactNode, useCallback, useState } from "react";
import { Button } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { Segmented } from "@/components/ui/segmented";
import { EmptyState } from "@/components/ui/states";
import { useUrlChoice } from "@/components/ui/use-url-state";
import { useWide } from "@/components/ui/use-wide";
import { plural } from "@/lib/base/text";
import { readTasks } from "./read-tasks";
import { addTask, nextKey, type Sketch, tasksOf } from "./sketch";
import { type Drawing, DrawingContext, TaskCard } from "./task-card";
import { TaskFields } from "./task-fields";
import type { Team } from "./use-team";

const TaskCanvas = dynamic(() => import("./task-canvas"), { ssr: false });
const CodeEditor = dynamic(() => import("@/components/ui/code-editor"), { ssr: false });

const SHOWN_FAULTS = 4;

function TaskJson({ team: { text, sketch, context, write } }: { team: Team }): ReactNode {
  const read = useCallback((typed: string) => readTasks(typed, context), [context]);
  const drawn = (): string => (sketch?.links.length ? JSON.stringify(tasksOf(sketch), null, 2) : "");
  return (
    <div className="h-96 rounded-[7px] bg-subtle font-mono text-lg outline-accent -outline-offset-2 focus-within:outline-2 md:text-xs">
      <CodeEditor label="Task JSON" value={text ?? drawn()} onChange={write} read={read} />
    </div>
  );
}

function Drawn({ drawing, onChange }: { drawing: Drawing; onChange: (sketch: Sketch) => void }): ReactNode {
  const { sketch, selected, workerAgentId } = drawing;
  const wide = useWide();
  const fields = selected && (
    <TaskFields key={selected} sketch={sketch} taskKey={selected} workerAgentId={workerAgentId} onChange={onChange} />
  );
  if (!wide) {
    return (
      <ul aria-label="Tasks" className="space-y-3 bg-subtle p-3">
        {sketch.links.map(({ id }) => (
          <li key={id} className="space-y-3">
            <TaskCard taskKey={id} />
            {id === selected && fields}
          </li>
        ))}
      </ul>
    );
  }
  return (
    <div className="grid lg:grid-cols-[minmax(0,1fr)_21rem]">
      <div className="min-h-80">
        <TaskCanvas sketch={sketch} onChange={onChange} />
      </div>
      <div className="p-4 max-lg:border-t lg:border-l">{fields}</div>
    </div>
  );
}

function TaskGraph({ team, chosen, select }: { team: Team; chosen: string; select: Drawing["select"] }): ReactNode {
  const { sketch, faults, judged, context } = team;
  if (sketch === null) {
    const discard = <Button onClick={() => team.write(null)}>Discard the JSON</Button>;
    return (
      <EmptyState icon={<Braces />} title="The JSON cannot be drawn yet" action={discard}>
        Correct it on the JSON tab, or go back to the graph as it was.
      </EmptyState>
    );
  }
  if (sketch.links.length === 0) {
    return (
      <EmptyState icon={<Workflow />} title="No tasks yet">
        Add a task for each piece of work, then connect each one to those that it waits for. Or paste the JSON.
      </EmptyState>
    );
  }
  const drawing = {
    sketch,
    select,
    selected: sketch.texts.has(chosen) ? chosen : sketch.links[0]?.id,
    faulty: new Set(judged ? faults.map(({ key }) => key) : []),
    workerAgentId: context.workerAgentId,
  };
  return (
    <DrawingContext value={drawing}>
      <Drawn drawing={drawing} onChange={team.draw} />
    </DrawingContext>
  );
}

/** A graph of tasks, drawn or pasted. */
export function TeamEditor({ team }: { team: Team }): ReactNode {
  const { sketch, faults, judged, context } = team;
  const [view, setView] = useUrlChoice("editor", ["graph", "json"]);
  const [chosen, select] = useState("");
  const views = [
    { value: "graph", label: useWide() ? "Graph" : "List" },
    { value: "json", label: "JSON" },
  ] as const;

  function add(current: Sketch): void {
    select(nextKey(current));
    team.draw(addTask(current, context.workerAgentId ? undefined : context.agents[0]?.id));
  }

  const shown = faults.slice(0, SHOWN_FAULTS).map(({ message }) => message);
  const more = faults.length > SHOWN_FAULTS ? [`And ${faults.length - SHOWN_FAULTS} more.`] : [];
  return (
    <div className="space-y-3">
      <div className="flex items-center gap-3">
        <Segmented label="Editor" options={views} value={view} onChange={setView} />
        <span className="grow text-muted tabular-nums">{sketch && plural(sketch.links.length, "task")}</span>
        {sketch && view === "graph" && (
          <Button onClick={() => add(sketch)}>
            <Plus />
            Add task
          </Button>
        )}
      </div>
      <div className="overflow-hidden rounded-lg border">
        {view === "json" ? <TaskJson team={team} /> : <TaskGraph team={team} chosen={chosen} select={select} />}
      </div>
      {judged && faults.length > 0 && <Callout tone="danger">{[...shown, ...more].join("\n")}</Callout>}
    </div>
  );
}
