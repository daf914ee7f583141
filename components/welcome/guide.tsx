"use client";

import { useQuery } from "@tanstack/react-query";
import { ArrowRight } from "lucide-react";
import type { ReactNode } from "react";
import { useRefusal } from "@/components/api/actor";
import { client } from "@/components/api/client";
import { ButtonLink } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { Link } from "@/components/ui/link";
import { Query } from "@/components/ui/query";
import { readPages } from "@/lib/base/read-pages";
import { plural } from "@/lib/base/text";
import type { ProviderView } from "@/lib/models/schema";
import type { ProjectView } from "@/lib/projects/schema";
import { type GuideStep, StepList } from "./step-list";
import { AgentsStep, ModelStep, RepositoryStep } from "./steps";

type Progress = { provider?: ProviderView; project?: ProjectView; agents: number; goal?: string };

/** What exists already. The sample's own records do not count. */
async function readProgress(): Promise<Progress> {
  const [providers, projects, agents, goals] = await Promise.all([
    readPages(client.providers.list),
    readPages(client.projects.list),
    readPages(client.agents.list),
    client.goals.list({}),
  ]);

  return {
    provider: providers.find((provider) => !provider.scripted),
    project: projects.find((project) => !project.sample),
    agents: agents.filter((agent) => !agent.sample).length,
    goal: goals.items.find((goal) => goal.status !== "draft" && !goal.scripted)?.title,
  };
}

function stepsOf({ provider, project, agents, goal }: Progress): GuideStep[] {
  return [
    {
      id: "model",
      title: "Connect a model",
      description: "Bring a provider's key, or the address of a server of your own.",
      result: provider?.id,
      content: (next) => <ModelStep provider={provider} onDone={next} />,
    },
    {
      id: "repository",
      title: "Add a repository",
      description: "Nothing in it changes until a proposal is approved.",
      result: project?.id,
      content: (next) => <RepositoryStep project={project} onDone={next} />,
    },
    {
      id: "agents",
      title: "Create the starter agents",
      description: "A coder, a planner, a reviewer and a reconciler, each with a prompt that you can edit.",
      result: agents > 0 ? plural(agents, "agent") : undefined,
      content: (next) => <AgentsStep provider={provider} onDone={next} />,
    },
    {
      id: "goal",
      title: "Start a first goal",
      description:
        "Begin with something small, such as a fix with its test. The agent's change comes to you for review.",
      result: goal,
      content: () => (
        <ButtonLink href="/goals/new" variant="primary" permission="goals.write">
          Write a goal
          <ArrowRight />
        </ButtonLink>
      ),
    },
  ];
}

export function Guide(): ReactNode {
  const progress = useQuery({ queryKey: ["guide"], queryFn: readProgress, gcTime: 0 });
  const isAdmin = useRefusal("instance.manage") === undefined;
  return (
    <Query of={progress}>
      {(data) => (
        <>
          {!isAdmin && !(data.provider && data.project && data.agents > 0) && (
            <Callout title="The first three steps need an admin">
              Ask one to take them.{" "}
              <Link href="/settings?tab=people" className="link">
                People
              </Link>{" "}
              shows who is one.
            </Callout>
          )}
          <StepList steps={stepsOf(data)} />
        </>
      )}
    </Query>
  );
}
