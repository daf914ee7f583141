"use client";

import type { ReactNode } from "react";
import { Field, Input } from "@/components/ui/field";
import { defaults } from "@/lib/base/limits";
import { type BudgetText, timeFault } from "./budget-text";

const wording = {
  goal: { cost: "Goal budget (USD)", time: "Goal time limit", unstated: `${defaults.goalCostUsd} (default)` },
  task: { cost: "Task budget (USD)", time: "Task time limit", unstated: "The goal's" },
};

type BudgetFieldsProps = { of: keyof typeof wording; value: BudgetText; onChange: (value: BudgetText) => void };

export function BudgetFields({ of, value, onChange }: BudgetFieldsProps): ReactNode {
  const { cost, time, unstated } = wording[of];
  const fault = timeFault(value);
  return (
    <div className="grid grid-cols-2 items-start gap-4">
      <Field label={cost}>
        <Input
          type="number"
          min={0}
          step="any"
          placeholder={unstated}
          value={value.cost}
          onChange={(event) => onChange({ ...value, cost: event.target.value })}
        />
      </Field>
      <Field label={time} error={fault}>
        <Input
          ref={(input) => input?.setCustomValidity(fault ?? "")}
          placeholder="Such as 30m"
          value={value.time}
          onChange={(event) => onChange({ ...value, time: event.target.value })}
        />
      </Field>
    </div>
  );
}
