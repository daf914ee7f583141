"use client";

import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { allAgents } from "@/components/api/lists";
import { Disclosure } from "@/components/ui/disclosure";
import { Field, Input, Select } from "@/components/ui/field";
import { textIn } from "@/components/ui/form-data";
import type { GoalSettings, ReviewPolicy } from "@/lib/projects/settings";

const groups = ["Review", "Agents", "Scheduling"] as const;

type Setting = { group: (typeof groups)[number]; label: string; hint?: string } & (
  | { kind: "agent" | "number" | "flag" }
  | { kind: "choice"; choices: Record<string, string> }
);

const policies: Record<ReviewPolicy, string> = {
  human_required: "Human Required",
  agent_approval: "Agent Approval",
  hybrid: "Hybrid",
};

const targets: Record<GoalSettings["target"], string> = {
  direct: "On the target branch",
  candidate: "On the candidate branch",
};

const COUNTDOWN = "Under Hybrid, how long a person has to step in after the reviewer agent approves.";

/** Keyed by the schema's own names, so a setting that the form lacks does not compile. */
const settings: Record<keyof GoalSettings, Setting> = {
  task_review_policy: {
    group: "Review",
    label: "Task review",
    hint: "Who lets a task's change join its team's. Agent Approval leaves that to the reviewer agent.",
    kind: "choice",
    choices: policies,
  },
  task_review_hybrid_timeout_minutes: {
    group: "Review",
    label: "Task countdown (minutes)",
    hint: COUNTDOWN,
    kind: "number",
  },
  workspace_review_policy: {
    group: "Review",
    label: "Workspace review",
    hint: "Who lets the goal's change land. It is independent of the task review.",
    kind: "choice",
    choices: policies,
  },
  workspace_review_hybrid_timeout_minutes: {
    group: "Review",
    label: "Workspace countdown (minutes)",
    hint: COUNTDOWN,
    kind: "number",
  },
  require_build: { group: "Review", label: "The build must pass", kind: "flag" },
  require_tests: { group: "Review", label: "The tests must pass", kind: "flag" },
  review_plan: { group: "Review", label: "A plan waits for a person", kind: "flag" },
  target: { group: "Review", label: "Approved work lands", kind: "choice", choices: targets },
  worker_agent_id: { group: "Agents", label: "Worker", kind: "agent" },
  planner_agent_id: { group: "Agents", label: "Planner", kind: "agent" },
  reviewer_agent_id: { group: "Agents", label: "Reviewer", kind: "agent" },
  reconciler_agent_id: { group: "Agents", label: "Reconciler", kind: "agent" },
  rai_agent_id: { group: "Agents", label: "RAI", kind: "agent" },
  rubberduck_agent_id: { group: "Agents", label: "Rubberduck", kind: "agent" },
  max_auto_retries: {
    group: "Scheduling",
    label: "Max auto-retries",
    hint: "Attempts before a person is asked. With 1 there is no second try.",
    kind: "number",
  },
  max_concurrency: { group: "Scheduling", label: "Tasks at once", kind: "number" },
  max_plan_depth: {
    group: "Scheduling",
    label: "Max plan depth",
    hint: "Above 1, a large task gets a planner of its own.",
    kind: "number",
  },
};

type Value = string | number | boolean;

function toValue(text: string, { kind }: Setting): Value {
  if (kind === "flag") {
    return text === "true";
  }
  return kind === "number" ? Number(text) : text;
}

/** As a change to settings, in which null removes one. */
export function goalDefaultsIn(data: FormData): Record<string, Value | null> {
  const entries = Object.entries(settings).map(([name, setting]) => {
    const text = textIn(data, name);
    return [name, text === undefined ? null : toValue(text, setting)];
  });
  return Object.fromEntries(entries);
}

function choicesOf(setting: Setting, agents: { id: string }[]): [string, string][] {
  if (setting.kind === "agent") {
    return agents.map(({ id }) => [id, id]);
  }
  return Object.entries(setting.kind === "choice" ? setting.choices : { true: "Yes", false: "No" });
}

type ControlProps = { name: string; setting: Setting; saved: string; inherited: string };

function Control({ name, setting, saved, inherited }: ControlProps): ReactNode {
  const agents = useQuery(allAgents).data ?? [];
  if (setting.kind === "number") {
    return <Input name={name} type="number" step="any" defaultValue={saved} placeholder={`${inherited} (default)`} />;
  }
  const choices = new Map(choicesOf(setting, agents));
  // The saved agent is an option before the list has loaded, or a save would drop it.
  if (saved !== "" && !choices.has(saved)) {
    choices.set(saved, saved);
  }
  return (
    <Select name={name} defaultValue={saved}>
      <option value="">{choices.get(inherited) ?? (inherited || "None")} (default)</option>
      {[...choices].map(([value, label]) => (
        <option key={value} value={value}>
          {label}
        </option>
      ))}
    </Select>
  );
}

type Values = Record<string, unknown>;

/** An empty field shows the value that it inherits. A group that sets something starts open. */
export function GoalDefaults({ saved, inherited }: { saved: Values; inherited: Values }): ReactNode {
  return (
    <div className="divide-y border-y *:py-1.5 *:open:pb-5">
      {groups.map((group) => {
        const members = Object.entries(settings).filter(([, setting]) => setting.group === group);
        return (
          <Disclosure key={group} summary={group} open={members.some(([name]) => name in saved)}>
            <div className="grid gap-4 sm:grid-cols-2">
              {members.map(([name, setting]) => (
                <Field key={name} label={setting.label} hint={setting.hint}>
                  <Control
                    name={name}
                    setting={setting}
                    saved={String(saved[name] ?? "")}
                    inherited={String(inherited[name] ?? "")}
                  />
                </Field>
              ))}
            </div>
          </Disclosure>
        );
      })}
    </div>
  );
}
