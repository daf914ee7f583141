"use client";

import { useMemo, useState } from "react";
import { describeFinding } from "@/lib/base/read-document";
import type { GraphContext } from "@/lib/goals/task-graph";
import type { Task } from "@/lib/goals/tasks";
import { readTasks } from "./read-tasks";
import { type Fault, faultsOf, type Sketch, sketchOf, tasksOf } from "./sketch";

export type Team = {
  context: GraphContext;
  /** Null while the JSON has faults. */
  sketch: Sketch | null;
  /** Null unless the JSON was edited last. */
  text: string | null;
  faults: Fault[];
  edited: boolean;
  /** A blank task is no fault until someone tries to hand it in. */
  judged: boolean;
  draw(sketch: Sketch): void;
  write(text: string | null): void;
  /** The tasks, or null if they have faults, which then show. */
  handIn(): Task[] | null;
};

/** One list of tasks with two views. Whichever was edited last is the truth. `context` must keep its identity. */
export function useTeam(initial: Task[], context: GraphContext): Team {
  const [first] = useState(() => sketchOf(initial));
  const [drawn, setDrawn] = useState(first);
  const [text, write] = useState<string | null>(null);
  const [judged, setJudged] = useState(false);
  const { sketch, faults } = useMemo(() => {
    if (text === null) {
      return { sketch: drawn, faults: faultsOf(drawn, context) };
    }
    const { value, errors } = readTasks(text, context);
    return {
      sketch: value && sketchOf(value),
      faults: errors.map((error) => ({ key: undefined, message: describeFinding(error) })),
    };
  }, [drawn, text, context]);

  function draw(next: Sketch): void {
    setDrawn(next);
    write(null);
  }

  function handIn(): Task[] | null {
    setJudged(true);
    return sketch && faults.length === 0 ? tasksOf(sketch) : null;
  }

  const edited = drawn !== first || text !== null;
  return { context, sketch, text, faults, edited, judged: judged || text !== null, draw, write, handIn };
}
