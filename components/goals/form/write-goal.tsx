"use client";

import { useQuery } from "@tanstack/react-query";
import { Bot, Target } from "lucide-react";
import type { ReactNode } from "react";
import { api } from "@/components/api/client";
import { allAgents, allProjects } from "@/components/api/lists";
import { ButtonLink } from "@/components/ui/button";
import { Page, PageHeader } from "@/components/ui/page";
import { Query } from "@/components/ui/query";
import { EmptyState } from "@/components/ui/states";
import type { GoalView } from "@/lib/goals/schema";
import { GoalForm } from "./goal-form";

function WithChoices({ saved }: { saved?: GoalView }): ReactNode {
  const agentList = useQuery(allAgents);
  const projectList = useQuery(allProjects);
  if (agentList.data?.length === 0) {
    const guide = <ButtonLink href="/welcome">Open the set-up guide</ButtonLink>;
    return (
      <EmptyState icon={<Bot />} title="A goal needs an agent" action={guide}>
        Connect a model and create the starter agents first.
      </EmptyState>
    );
  }
  return (
    <Query of={agentList}>
      {(agents) => (
        <Query of={projectList}>{(projects) => <GoalForm saved={saved} agents={agents} projects={projects} />}</Query>
      )}
    </Query>
  );
}

export function NewGoal(): ReactNode {
  return (
    <Page>
      <PageHeader title="New goal" back={{ href: "/goals", label: "Goals" }} />
      <WithChoices />
    </Page>
  );
}

export function EditDraft({ id }: { id: string }): ReactNode {
  const goal = useQuery(api.goals.get.queryOptions({ input: { id } }));
  const started = (
    <EmptyState
      icon={<Target />}
      title="This is no longer a draft"
      action={<ButtonLink href={`/goals/${id}`}>Open the goal</ButtonLink>}
    >
      While a goal runs, its budget and settings can be changed on its own page.
    </EmptyState>
  );
  return (
    <Page>
      <PageHeader title="Edit the draft" back={{ href: `/goals/${id}`, label: "Goal" }} />
      <Query of={goal}>{(saved) => (saved.status === "draft" ? <WithChoices saved={saved} /> : started)}</Query>
    </Page>
  );
}
