"use client";

import { useQuery } from "@tanstack/react-query";
import { useRouter } from "next/navigation";
import type { ReactNode } from "react";
import { api, client } from "@/components/api/client";
import { GoalDefaults, goalDefaultsIn } from "@/components/settings/goal-defaults";
import { SandboxStatus } from "@/components/settings/sandbox-status";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Confirm } from "@/components/ui/confirm";
import { Field, Input } from "@/components/ui/field";
import { textIn } from "@/components/ui/form-data";
import { Page, PageHeader, Section } from "@/components/ui/page";
import { Query } from "@/components/ui/query";
import type { ProjectChanges, ProjectView } from "@/lib/projects/schema";
import { resolveSettings } from "@/lib/projects/settings";
import { deliveryIn, GitHubFields, githubIn } from "./github-fields";
import { ProjectForm } from "./project-form";
import { WorkspaceFields, workspaceSettingsIn } from "./workspace-fields";

const PROJECTS = "/settings?tab=projects";

function ProjectSettingsForm({ project }: { project: ProjectView }): ReactNode {
  const instance = useQuery(api.instance.get.queryOptions()).data?.settings;

  // Only a changed address is sent, since the one shown lacks its credentials.
  function changed(data: FormData, name: "repository" | "target_branch"): string | undefined {
    const text = textIn(data, name);
    return text === project[name] ? undefined : text;
  }

  function read(data: FormData): Omit<ProjectChanges, "id"> {
    return {
      repository: changed(data, "repository"),
      target_branch: changed(data, "target_branch"),
      github: githubIn(data),
      settings: { ...deliveryIn(data), ...goalDefaultsIn(data), ...workspaceSettingsIn(data) },
    };
  }

  return (
    <ProjectForm project={project} read={read} action="Save">
      {(initial) => (
        <>
          <Section title="Source">
            <div className="grid gap-4 sm:grid-cols-[2fr_1fr]">
              <Field
                label="Repository"
                hint={
                  project.has_credentials && "Its credentials are stored. To change them, give the URL with new ones."
                }
              >
                <Input mono name="repository" defaultValue={project.repository} required />
              </Field>
              <Field label="Target branch">
                <Input mono name="target_branch" defaultValue={project.target_branch} required />
              </Field>
            </div>
          </Section>
          <Section title="GitHub" description="For pull requests, and for goals that start from an issue.">
            <GitHubFields key={JSON.stringify(project.github)} project={project} />
          </Section>
          <Section title="Defaults for goals" description="A goal can set its own.">
            <GoalDefaults saved={initial} inherited={resolveSettings(instance ?? {})} />
          </Section>
          <Section title="Workspace" description="What turns a fresh checkout into one that builds.">
            <WorkspaceFields initial={initial} />
            <SandboxStatus />
          </Section>
        </>
      )}
    </ProjectForm>
  );
}

export function ProjectPage({ id }: { id: string }): ReactNode {
  const router = useRouter();
  const project = useQuery(api.projects.get.queryOptions({ input: { id } }));

  async function remove(): Promise<void> {
    await client.projects.remove({ id });
    router.push(PROJECTS);
  }

  return (
    <Page width="narrow">
      <PageHeader
        back={{ href: PROJECTS, label: "Projects" }}
        title={id}
        badges={project.data?.sample && <Badge>Sample</Badge>}
        actions={
          project.data?.sample === false && (
            <Confirm
              trigger={<Button permission="projects.manage">Remove</Button>}
              title="Remove this project?"
              description="Reins deletes its own clone and workspaces. Your repository is not touched."
              action={`Remove ${id}`}
              danger
              onConfirm={remove}
            />
          )
        }
      />
      <Query of={project}>{(data) => <ProjectSettingsForm project={data} />}</Query>
    </Page>
  );
}
