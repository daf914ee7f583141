"use client";

import { type ReactNode, useState } from "react";
import { client } from "@/components/api/client";
import { AgentSelect } from "@/components/teams/agent-select";
import { BudgetFields } from "@/components/teams/budget-fields";
import { type BudgetText, readBudget, spellBudget } from "@/components/teams/budget-text";
import { Button } from "@/components/ui/button";
import { Confirm } from "@/components/ui/confirm";
import { Checkbox, Field, Textarea } from "@/components/ui/field";
import { textIn } from "@/components/ui/form-data";
import type { GoalView, UnitDetail, UnitView } from "@/lib/goals/schema";
import { changedFrom } from "../form/settings";

/** Naming the agent, even the same one, makes the unit take its current revision. A team has none to name. */
function agentOf({ kind, agent_id }: UnitView): string | undefined {
  return kind === "team" ? undefined : (agent_id ?? undefined);
}

function Note(): ReactNode {
  return (
    <Field label="Note" hint="Optional. The agent reads it with all earlier feedback.">
      <Textarea name="notes" />
    </Field>
  );
}

function answerIn(data: FormData): { notes: string | undefined; agent_id: string | undefined } {
  return { notes: textIn(data, "notes"), agent_id: textIn(data, "agent_id") };
}

export function Retry({ unit, primary }: { unit: UnitView; primary: boolean }): ReactNode {
  return (
    <Confirm
      trigger={
        <Button variant={primary ? "primary" : "secondary"} permission="goals.write">
          Retry
        </Button>
      }
      title="Retry"
      description={`"${unit.title}" runs again. Your retries are never capped or counted.`}
      action="Retry"
      onConfirm={(data) => client.units.retry({ id: unit.id, ...answerIn(data), fresh: data.has("fresh") })}
    >
      <Note />
      {unit.kind !== "team" && (
        <Field label="Agent" hint="It runs as the agent is saved now.">
          <AgentSelect name="agent_id" required blank="Choose an agent" defaultValue={agentOf(unit)} />
        </Field>
      )}
      <Checkbox
        name="fresh"
        label="Fresh start"
        hint="Leave its conversation and files behind, and begin from the branch as it is now."
      />
    </Confirm>
  );
}

export function Replan({ goal, unit }: { goal: GoalView; unit: UnitView }): ReactNode {
  return (
    <Confirm
      trigger={<Button permission="goals.write">Re-plan</Button>}
      title="Re-plan"
      description={`A planner splits "${unit.title}" into tasks, knowing why it stopped.`}
      action="Re-plan"
      onConfirm={(data) => client.units.replan({ id: unit.id, ...answerIn(data) })}
    >
      <Note />
      <Field label="Planner">
        <AgentSelect name="agent_id" required blank="Choose an agent" defaultValue={goal.settings.planner_agent_id} />
      </Field>
    </Confirm>
  );
}

export function RaiseBudget({ goal, unit }: { goal: GoalView; unit: UnitDetail }): ReactNode {
  // Until a field is typed in, it follows the saved budget, which another blocked task may have raised.
  const [typed, setTyped] = useState<Partial<Record<"goal" | "task", BudgetText>>>({});
  const { goal: ofGoal = spellBudget(goal.budget), task: ofTask = spellBudget(unit.budget) } = typed;
  const hasOwn = Object.values(unit.budget).some((ceiling) => ceiling !== null);

  async function raiseAndRetry(): Promise<void> {
    const changes = [
      { id: goal.id, update: client.goals.update, budget: changedFrom(goal.budget, readBudget(ofGoal)) },
      { id: unit.id, update: client.units.update, budget: changedFrom(unit.budget, readBudget(ofTask)) },
    ];
    for (const { id, update, budget } of changes.filter((change) => Object.keys(change.budget).length > 0)) {
      await update({ id, budget });
    }
    await client.units.retry({
      id: unit.id,
      agent_id: agentOf(unit),
      notes: "The budget was raised. Go on from where you stopped.",
    });
    if (typed.goal) {
      await client.goals.continue({ id: goal.id });
    }
  }

  return (
    <Confirm
      trigger={
        <Button variant="primary" permission="goals.write">
          Raise the budget and continue
        </Button>
      }
      title="Raise the budget"
      description={unit.reason}
      action="Raise and continue"
      onConfirm={raiseAndRetry}
    >
      <BudgetFields of="goal" value={ofGoal} onChange={(value) => setTyped({ ...typed, goal: value })} />
      {hasOwn && <BudgetFields of="task" value={ofTask} onChange={(value) => setTyped({ ...typed, task: value })} />}
      <p className="text-muted text-xs">
        A mission's limits are changed on its agent's page, and the daily and monthly caps there or in Settings.
      </p>
    </Confirm>
  );
}
