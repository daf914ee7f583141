"use client";

import { type ReactNode, useMemo, useRef, useState } from "react";
import { GoalDefaults } from "@/components/settings/goal-defaults";
import { AgentSelect } from "@/components/teams/agent-select";
import { BudgetFields } from "@/components/teams/budget-fields";
import { readBudget, spellBudget } from "@/components/teams/budget-text";
import { TeamEditor } from "@/components/teams/team-editor";
import { useTeam } from "@/components/teams/use-team";
import { Button } from "@/components/ui/button";
import { Field, Select } from "@/components/ui/field";
import { Form, FormActions, FormError } from "@/components/ui/form";
import { useLeaveWarning } from "@/components/ui/use-leave-warning";
import { useUrlChoice } from "@/components/ui/use-url-state";
import type { AgentSummary } from "@/lib/agents/schema";
import type { GoalView, NewGoal } from "@/lib/goals/schema";
import type { ProjectView } from "@/lib/projects/schema";
import type { GoalSettings } from "@/lib/projects/settings";
import { describeGates } from "../describe-gates";
import { ExperimentFields, readExperiment, spellExperiment } from "./experiment-fields";
import { GoalWords, wordsIn } from "./goal-words";
import { overridesIn, useInherited } from "./settings";
import { type Staffing, StaffingChoice } from "./staffing-choice";
import { useSaveGoal } from "./use-save-goal";

type GoalFormProps = { saved: GoalView | undefined; agents: AgentSummary[]; projects: ProjectView[] };

function useStaffing(draft: GoalView["draft"] | undefined): [Staffing, (staffing: Staffing) => void] {
  const saved = { team: draft?.tasks, plan: draft?.plan, experiment: draft?.experiment };
  const others = ["team", "plan", "experiment"] as const;
  return useUrlChoice("by", [others.find((staffing) => saved[staffing]) ?? "agent", "agent", ...others]);
}

function describePlanning({ planner_agent_id, review_plan }: GoalSettings): string {
  if (planner_agent_id === undefined) {
    return "This needs a planner. Choose one below, under Agents.";
  }
  const then = review_plan ? "It waits for you before it runs." : "To edit it before it runs, see Review below.";
  return `${planner_agent_id} writes the plan. ${then}`;
}

function describeTerms(settings: GoalSettings, staffing: Staffing, projectId: string): string {
  if (projectId === "") {
    return "With no project, no file changes and nothing meets a gate.";
  }
  if (staffing === "experiment") {
    const gates = describeGates({ ...settings, workspace_review_policy: "human_required" }, false);
    return `No fork lands by itself, whatever the review policy. ${gates}`;
  }
  return describeGates(settings, staffing !== "agent");
}

function ProjectOptions({ projects }: Pick<GoalFormProps, "projects">): ReactNode {
  return (
    <>
      {projects.map(({ id, target_branch }) => (
        <option key={id} value={id}>
          {id} ({target_branch})
        </option>
      ))}
      <option value="">None: the result is text</option>
    </>
  );
}

function firstProject({ saved, projects }: GoalFormProps): string {
  const own = projects.find((project) => !project.sample) ?? projects[0];
  return (saved ? saved.project_id : own?.id) ?? "";
}

export function GoalForm(props: GoalFormProps): ReactNode {
  const { saved, agents, projects } = props;
  const form = useRef<HTMLFormElement>(null);
  const [staffing, setStaffing] = useStaffing(saved?.draft);
  const [projectId, setProjectId] = useState(firstProject(props));
  const [chosenAgentId, setAgentId] = useState(saved?.draft?.agent_id);
  const [experiment, setExperiment] = useState(spellExperiment(saved?.draft?.experiment));
  const [budgetText, setBudgetText] = useState(spellBudget(saved?.budget));
  const [overrides, setOverrides] = useState(saved?.settings);
  const [typed, setTyped] = useState(false);
  const inherited = useInherited(projectId);
  const settings = { ...inherited, ...overrides };
  const workerAgentId = settings.worker_agent_id;
  const agentId = chosenAgentId ?? workerAgentId ?? agents[0]?.id;
  const context = useMemo(
    () => ({ agents, budget: readBudget(budgetText), workerAgentId }),
    [agents, budgetText, workerAgentId],
  );
  const team = useTeam(saved?.draft?.tasks ?? [], context);
  const save = useSaveGoal(saved?.id);
  const busy = save.isPending || save.isSuccess;
  useLeaveWarning((typed || team.edited) && !busy);

  function staff(): Pick<NewGoal, "agent_id" | "plan" | "tasks" | "experiment"> | null {
    switch (staffing) {
      case "agent":
        return { agent_id: agentId };
      case "plan":
        return { plan: true };
      case "experiment":
        return { experiment: readExperiment(experiment) };
      case "team": {
        const tasks = team.handIn();
        return tasks && { tasks };
      }
    }
  }

  function submit(data: FormData, start: boolean): void {
    const staffed = staff();
    const terms = { project_id: projectId || null, budget: context.budget, settings: overridesIn(data) };
    if (staffed) {
      save.mutate({ goal: { ...wordsIn(data), ...terms, ...staffed }, start });
    }
  }

  return (
    <Form
      ref={form}
      onSubmit={(data) => submit(data, staffing !== "team")}
      onChange={(event) => setOverrides(overridesIn(new FormData(event.currentTarget)))}
      className="gap-5!"
    >
      <GoalWords
        saved={saved}
        repository={projects.find(({ id }) => id === projectId)?.github?.repository}
        onTyped={() => setTyped(true)}
      />
      <div className="grid items-start gap-4 sm:grid-cols-[1fr_2fr]">
        <Field label="Project">
          <Select value={projectId} onChange={(event) => setProjectId(event.target.value)}>
            <ProjectOptions projects={projects} />
          </Select>
        </Field>
        <BudgetFields of="goal" value={budgetText} onChange={setBudgetText} />
      </div>
      <StaffingChoice value={staffing} onChange={setStaffing} />
      {staffing === "agent" && (
        <Field label="Agent">
          <AgentSelect
            required
            blank="Choose an agent"
            value={agentId}
            onChange={(event) => setAgentId(event.target.value)}
          />
        </Field>
      )}
      {staffing === "plan" && <p className="text-muted">{describePlanning(settings)}</p>}
      {staffing === "team" && <TeamEditor team={team} />}
      {staffing === "experiment" && (
        <ExperimentFields value={experiment} onChange={setExperiment} workerAgentId={workerAgentId} />
      )}
      <div className="space-y-2">
        <div>
          <h2 className="font-medium">Gates and settings</h2>
          <p className="text-muted">{describeTerms(settings, staffing, projectId)}</p>
        </div>
        <GoalDefaults saved={saved?.settings ?? {}} inherited={inherited} />
      </div>
      <FormError error={save.error} />
      {staffing === "team" && team.judged && team.faults.length > 0 && (
        <p className="text-right text-danger">Correct the tasks above first.</p>
      )}
      <FormActions>
        {staffing !== "team" && (
          <Button
            permission="goals.write"
            pending={busy && !save.variables.start}
            onClick={() => !busy && form.current?.reportValidity() && submit(new FormData(form.current), false)}
          >
            Save as draft
          </Button>
        )}
        <Button type="submit" variant="primary" permission="goals.write" pending={busy}>
          {staffing === "team" ? "Save as draft" : "Start"}
        </Button>
      </FormActions>
    </Form>
  );
}
