"use client";

import { Trash2, X } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { Checkbox, Field, Input, Select, Textarea } from "@/components/ui/field";
import { AgentSelect } from "./agent-select";
import { BudgetFields } from "./budget-fields";
import { nameOf, removeTask, rewriteTask, type Sketch, setDependency, type TaskText } from "./sketch";

type Editing = { sketch: Sketch; taskKey: string; onChange: (sketch: Sketch) => void };

function Dependencies({ sketch, taskKey, onChange }: Editing): ReactNode {
  const held = new Set(sketch.links.find(({ id }) => id === taskKey)?.depends_on);
  const others = sketch.links.filter(({ id }) => id !== taskKey && !held.has(id));
  const set = (source: string, on: boolean): void => onChange(setDependency(sketch, { source, target: taskKey }, on));
  return (
    <Field label="Depends on">
      <div className="flex max-h-40 flex-wrap gap-1.5 overflow-y-auto empty:hidden">
        {[...held].map((key) => (
          <Button
            key={key}
            size="sm"
            aria-label={`Stop depending on ${nameOf(sketch, key)}`}
            onClick={() => set(key, false)}
            className="max-w-full"
          >
            <span className="truncate font-normal">{nameOf(sketch, key)}</span>
            <X className="size-3.5 text-muted" />
          </Button>
        ))}
      </div>
      <Select value="" disabled={others.length === 0} onChange={(event) => set(event.target.value, true)}>
        <option value="">{others.length === 0 ? "No other task" : "Add a dependency"}</option>
        {others.map(({ id }) => (
          <option key={id} value={id}>
            {nameOf(sketch, id)}
          </option>
        ))}
      </Select>
    </Field>
  );
}

export function TaskFields({ workerAgentId, ...editing }: Editing & { workerAgentId: string | undefined }): ReactNode {
  const { sketch, taskKey, onChange } = editing;
  const text = sketch.texts.get(taskKey);
  if (!text) {
    return null;
  }
  const set = (change: Partial<TaskText>): void => onChange(rewriteTask(sketch, taskKey, { ...text, ...change }));
  return (
    <fieldset aria-label="Selected task" className="flex min-w-0 flex-col gap-3.5">
      <Field label="Task title">
        <Input
          value={text.title ?? ""}
          placeholder={text.id}
          onChange={(event) => set({ title: event.target.value })}
        />
      </Field>
      <div className="grid grid-cols-2 gap-4">
        <Field label="Task id">
          <Input mono value={text.id} onChange={(event) => set({ id: event.target.value })} />
        </Field>
        <Field label="Agent">
          <AgentSelect
            blank={workerAgentId ? `${workerAgentId} (default)` : "Choose an agent"}
            value={text.agent_id ?? ""}
            onChange={(event) => set({ agent_id: event.target.value })}
          />
        </Field>
      </div>
      <Field label="Prompt">
        <Textarea value={text.prompt} onChange={(event) => set({ prompt: event.target.value })} />
      </Field>
      <Dependencies {...editing} />
      <BudgetFields of="task" value={text.budget} onChange={(budget) => set({ budget })} />
      <div className="flex items-center justify-between gap-2">
        <Checkbox
          label="Compound"
          title="A planner splits it further, while the goal allows another level of planning."
          checked={text.compound ?? false}
          onChange={(event) => set({ compound: event.target.checked || undefined })}
        />
        <Button variant="ghost" size="sm" onClick={() => onChange(removeTask(sketch, taskKey))}>
          <Trash2 />
          Delete task
        </Button>
      </div>
    </fieldset>
  );
}
