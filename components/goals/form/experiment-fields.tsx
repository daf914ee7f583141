"use client";

import { Plus, X } from "lucide-react";
import type { ReactNode } from "react";
import { StaffFields, tidyFork } from "@/components/forks/staff-fields";
import { strategies } from "@/components/forks/strategies";
import { Button } from "@/components/ui/button";
import { Disclosure } from "@/components/ui/disclosure";
import { Field, Select, Textarea } from "@/components/ui/field";
import { limits } from "@/lib/base/limits";
import { type Experiment, strategy, type Variation } from "@/lib/goals/experiment";

const FEWEST_FORKS = 2;

/** An experiment as it is typed. A key stays with its fork when an earlier one is removed. */
export type ExperimentText = { strategy: Experiment["strategy"]; forks: (Variation & { key: number })[] };

export function spellExperiment(saved: Experiment = { strategy: "multi_model", forks: [{}, {}] }): ExperimentText {
  return { ...saved, forks: saved.forks.map((fork, key) => ({ ...fork, key })) };
}

export function readExperiment({ strategy, forks }: ExperimentText): Experiment {
  return { strategy, forks: forks.map(tidyFork) };
}

type ForkFieldsProps = {
  strategy: Experiment["strategy"];
  fork: Variation;
  workerAgentId: string | undefined;
  onChange: (fork: Variation) => void;
};

/** What the strategy varies comes first. The rest is folded away, unless it is set or needed. */
function ForkFields({ strategy, fork, workerAgentId, onChange }: ForkFieldsProps): ReactNode {
  const variesModel = strategy === "multi_model";
  const staff = <StaffFields fork={fork} usual={{ agent_id: workerAgentId }} onChange={onChange} />;
  const constraint = (
    <Field label="Constraint">
      <Textarea
        rows={1}
        required={!variesModel}
        placeholder={strategies[strategy].example}
        value={fork.constraint ?? ""}
        onChange={(event) => onChange({ ...fork, constraint: event.target.value })}
      />
    </Field>
  );
  const rest = variesModel
    ? { summary: "Add a constraint", open: fork.constraint !== undefined }
    : { summary: "Agent and model", open: !workerAgentId || (fork.agent_id ?? fork.llm) !== undefined };
  return (
    <>
      {variesModel ? staff : constraint}
      <Disclosure key={strategy} {...rest}>
        {variesModel ? constraint : staff}
      </Disclosure>
    </>
  );
}

type ExperimentFieldsProps = {
  value: ExperimentText;
  onChange: (value: ExperimentText) => void;
  workerAgentId: string | undefined;
};

export function ExperimentFields({ value, onChange, workerAgentId }: ExperimentFieldsProps): ReactNode {
  const { forks } = value;
  const setForks = (changed: ExperimentText["forks"]): void => onChange({ ...value, forks: changed });
  return (
    <div className="space-y-3">
      <Field label="Strategy" hint={strategies[value.strategy].detail} className="sm:max-w-xs">
        <Select
          value={value.strategy}
          onChange={(event) => onChange({ ...value, strategy: strategy.parse(event.target.value) })}
        >
          {strategy.options.map((name) => (
            <option key={name} value={name}>
              {strategies[name].label}
            </option>
          ))}
        </Select>
      </Field>
      <div className="divide-y rounded-lg border">
        {forks.map((fork, index) => (
          <fieldset
            key={fork.key}
            aria-label={`Fork ${index + 1}`}
            className="grid min-w-0 gap-x-4 gap-y-1 px-3.5 pt-3 pb-2 has-[details[open]]:pb-3.5 max-md:grid-cols-[1fr_auto] max-md:items-center md:grid-cols-[3.5rem_minmax(0,1fr)_1.75rem]"
          >
            <p className="font-medium text-muted">Fork {index + 1}</p>
            <div className="space-y-1.5 max-md:order-1 max-md:col-span-2">
              <ForkFields
                strategy={value.strategy}
                fork={fork}
                workerAgentId={workerAgentId}
                onChange={(changed) => setForks(forks.with(index, { ...changed, key: fork.key }))}
              />
            </div>
            {forks.length > FEWEST_FORKS && (
              <Button
                variant="ghost"
                size="icon"
                aria-label={`Remove fork ${index + 1}`}
                onClick={() => setForks(forks.toSpliced(index, 1))}
              >
                <X />
              </Button>
            )}
          </fieldset>
        ))}
      </div>
      <div className="flex flex-wrap items-center gap-x-4 gap-y-2">
        <Button
          disabled={forks.length >= limits.forksPerExperiment}
          onClick={() => setForks([...forks, { key: (forks.at(-1)?.key ?? 0) + 1 }])}
        >
          <Plus />
          Add a fork
        </Button>
        <p className="text-muted">
          Up to {limits.forksPerExperiment}. They start from the same base, and all spend the goal's one budget.
        </p>
      </div>
    </div>
  );
}
