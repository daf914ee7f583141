import { Bot, GitFork, ListTree, Workflow } from "lucide-react";
import type { ReactNode } from "react";

const choices = [
  { value: "agent", icon: Bot, label: "One agent", detail: "It does the whole job." },
  { value: "plan", icon: ListTree, label: "Plan it", detail: "A planner splits it into tasks." },
  { value: "team", icon: Workflow, label: "Goal team", detail: "You draw or paste the tasks." },
  { value: "experiment", icon: GitFork, label: "Experiment", detail: "You pick among rival forks." },
] as const;

export type Staffing = (typeof choices)[number]["value"];

type StaffingChoiceProps = { value: Staffing; onChange: (value: Staffing) => void };

export function StaffingChoice({ value, onChange }: StaffingChoiceProps): ReactNode {
  return (
    <fieldset className="min-w-0">
      <legend className="mb-1.5 font-medium">Who does the work</legend>
      <div className="grid gap-2 sm:grid-cols-2 lg:grid-cols-4">
        {choices.map(({ icon: Icon, label, detail, ...choice }) => (
          <label
            key={choice.value}
            className="relative flex gap-2.5 rounded-lg border border-line-strong px-3 py-2.5 hover:bg-subtle has-checked:border-accent has-checked:bg-accent-soft"
          >
            <input
              type="radio"
              name="staffing"
              checked={choice.value === value}
              onChange={() => onChange(choice.value)}
              className="peer absolute inset-0 size-full cursor-pointer appearance-none rounded-lg"
            />
            <Icon className="h-lh text-muted peer-checked:text-accent" />
            <span>
              <span className="block font-medium">{label}</span>
              <span className="block text-muted text-xs">{detail}</span>
            </span>
          </label>
        ))}
      </div>
    </fieldset>
  );
}
