import assert from "node:assert/strict";
import { limits } from "@/lib/base/limits";

export type Task = { id: string; prompt: string; depends_on: string[] };

/** A graph in which each task depends on every task of the stage before its own. */
export type Stages = Task[][];

/** Each task's output, by its id. */
export type Outputs = Record<string, string>;

/** Runs `copies` of a graph at once. The time ends when the last has finished. */
export type Engine = (stages: Stages, copies: number) => Promise<{ ms: number; result: Outputs[] }>;

export const CONCURRENCY = limits.concurrentRuns;

export function stagesOf(widths: number[]): Stages {
  const ids = widths.map((width, stage) => Array.from({ length: width }, (_, index) => `task-${stage}-${index}`));
  return ids.map((own, stage) => own.map((id) => ({ id, prompt: `Do ${id}.`, depends_on: ids[stage - 1] ?? [] })));
}

/** Every task saw the results of just its dependencies, and had one model call of its own, with none to spare. */
export function assertOutputs(stages: Stages, copies: number, graphs: Outputs[]): void {
  assert.equal(graphs.length, copies);
  const calls = graphs.flatMap((outputs) =>
    stages.flat().map(({ id, depends_on }) => {
      const [work, call] = outputs[id]?.split(" in call ") ?? [];
      assert.equal(work, `Did ${id} after [${depends_on.toSorted()}]`);
      return Number(call);
    }),
  );
  assert.equal(new Set(calls).size, calls.length);
  assert.equal(Math.max(...calls) - Math.min(...calls) + 1, calls.length);
}
