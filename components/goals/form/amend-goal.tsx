"use client";

import { useMutation } from "@tanstack/react-query";
import { SlidersHorizontal } from "lucide-react";
import { type ReactNode, useState } from "react";
import { api } from "@/components/api/client";
import { GoalDefaults } from "@/components/settings/goal-defaults";
import { BudgetFields } from "@/components/teams/budget-fields";
import { readBudget, spellBudget } from "@/components/teams/budget-text";
import { Button } from "@/components/ui/button";
import { FormDialog } from "@/components/ui/dialog";
import { Disclosure } from "@/components/ui/disclosure";
import { Form, FormFooter } from "@/components/ui/form";
import type { GoalView } from "@/lib/goals/schema";
import { changedFrom, overridesIn, useInherited } from "./settings";

function AmendForm({ goal, onDone }: { goal: GoalView; onDone: () => void }): ReactNode {
  const [opened] = useState(goal);
  const [budgetText, setBudgetText] = useState(spellBudget(goal.budget));
  const inherited = { ...opened.settings, ...useInherited(goal.project_id) };
  const amend = useMutation(api.goals.update.mutationOptions({ onSuccess: onDone, meta: { inline: true } }));

  function submit(data: FormData): void {
    const budget = changedFrom(opened.budget, readBudget(budgetText));
    const settings = changedFrom(opened.settings, { ...inherited, ...overridesIn(data) });
    if (Object.keys({ ...budget, ...settings }).length === 0) {
      onDone();
    } else {
      amend.mutate({ id: goal.id, budget, settings });
    }
  }

  return (
    <Form onSubmit={submit}>
      <BudgetFields of="goal" value={budgetText} onChange={setBudgetText} />
      <Disclosure summary="Gates and settings">
        <GoalDefaults saved={opened.settings} inherited={inherited} />
      </Disclosure>
      <FormFooter of={amend} cancel="Cancel">
        Save
      </FormFooter>
    </Form>
  );
}

export function AmendGoal({ goal }: { goal: GoalView }): ReactNode {
  const trigger = (
    <Button permission="goals.write">
      <SlidersHorizontal />
      Budget and settings
    </Button>
  );
  return (
    <FormDialog
      wide
      trigger={trigger}
      title="Budget and settings"
      description="Changes apply from now on, and are recorded in the timeline."
    >
      {(close) => <AmendForm goal={goal} onDone={close} />}
    </FormDialog>
  );
}
