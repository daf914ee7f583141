"use client";

import { useQuery } from "@tanstack/react-query";
import { FolderGit2, GitBranch, Plus } from "lucide-react";
import { useRouter } from "next/navigation";
import type { ReactNode } from "react";
import { allProjects } from "@/components/api/lists";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { List, Row } from "@/components/ui/list";
import { Section } from "@/components/ui/page";
import { Query } from "@/components/ui/query";
import { EmptyState } from "@/components/ui/states";
import type { ProjectView } from "@/lib/projects/schema";
import { NewProjectForm } from "./new-project-form";

function ProjectRow({ project }: { project: ProjectView }): ReactNode {
  return (
    <Row
      href={`/settings/projects/${project.id}`}
      leading={<FolderGit2 />}
      title={project.id}
      badges={project.sample && <Badge>Sample</Badge>}
      detail={<code className="text-xs">{project.repository}</code>}
      meta={
        <code className="flex max-w-48 items-center gap-1 text-xs">
          <GitBranch className="size-3.5" />
          <span className="truncate">{project.target_branch}</span>
        </code>
      }
    />
  );
}

export function Projects(): ReactNode {
  const router = useRouter();
  const projects = useQuery(allProjects);
  const add = (
    <Dialog
      wide
      title="Add a repository"
      trigger={
        <Button permission="projects.manage">
          <Plus />
          Add a repository
        </Button>
      }
    >
      <NewProjectForm onDone={(id) => router.push(`/settings/projects/${id}`)} />
    </Dialog>
  );
  return (
    <Section title="Projects" description="The git repositories that goals can change." actions={add}>
      <Query of={projects}>
        {(items) =>
          items.length === 0 ? (
            <EmptyState icon={<FolderGit2 />} title="No projects yet">
              Add a repository by its path or its git URL.
            </EmptyState>
          ) : (
            <List label="Projects">
              {items.map((project) => (
                <ProjectRow key={project.id} project={project} />
              ))}
            </List>
          )
        }
      </Query>
    </Section>
  );
}
