"use client";

import { useMutation, useQuery } from "@tanstack/react-query";
import { useRouter } from "next/navigation";
import { type ReactNode, useState } from "react";
import { api, client } from "@/components/api/client";
import { changedFrom } from "@/components/goals/form/settings";
import { type BudgetText, readBudget, spellBudget } from "@/components/teams/budget-text";
import { Disclosure } from "@/components/ui/disclosure";
import { Field, Textarea } from "@/components/ui/field";
import { Form, FormFooter } from "@/components/ui/form";
import type { Variation } from "@/lib/goals/experiment";
import type { UnitView } from "@/lib/goals/schema";
import { BudgetLeft } from "./budget-left";
import { StaffFields, tidyFork } from "./staff-fields";

type ForkFormProps = {
  unit: UnitView;
  /** "start", a step's id, or nothing for a redirect. */
  from: string | undefined;
  action: string;
  onDone: () => void;
};

/** Every fork is this one form. Its starting point decides which field leads. */
export function ForkForm({ unit, from, action, onDone }: ForkFormProps): ReactNode {
  const router = useRouter();
  const goal = useQuery(api.goals.get.queryOptions({ input: { id: unit.goal_id } })).data;
  const [fork, setFork] = useState<Variation>({});
  const [budgetText, setBudgetText] = useState<BudgetText>();

  async function raiseAndFork(): Promise<UnitView> {
    const budget = goal && budgetText ? changedFrom(goal.budget, readBudget(budgetText)) : {};
    if (Object.keys(budget).length > 0) {
      await client.goals.update({ id: unit.goal_id, budget });
    }
    return client.units.fork({ id: unit.id, from, ...tidyFork(fork) });
  }

  const start = useMutation({
    mutationFn: raiseAndFork,
    onSuccess: ({ goal_id, id }) => {
      onDone();
      router.push(`/goals/${goal_id}?unit=${id}`);
    },
    meta: { inline: true },
  });
  const isRedirect = from === undefined;
  const usual = { agent_id: unit.agent_id ?? undefined, llm: unit.llm ?? undefined };
  const staff = <StaffFields fork={fork} usual={usual} onChange={setFork} />;
  const constraint = (
    <Field label="Constraint" hint={isRedirect ? "Such as: use Redis instead of SQLite." : "Optional."}>
      <Textarea
        required={isRedirect}
        value={fork.constraint ?? ""}
        onChange={(event) => setFork({ ...fork, constraint: event.target.value })}
      />
    </Field>
  );
  const [first, summary, second] =
    from === "start" ? [staff, "Add a constraint", constraint] : [constraint, "Agent and model", staff];
  return (
    <Form onSubmit={() => start.mutate()}>
      {first}
      <Disclosure summary={summary}>{second}</Disclosure>
      {goal && <BudgetLeft goal={goal} value={budgetText ?? spellBudget(goal.budget)} onChange={setBudgetText} />}
      <FormFooter of={start} cancel="Cancel">
        {action}
      </FormFooter>
    </Form>
  );
}
