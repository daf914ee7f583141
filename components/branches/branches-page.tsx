"use client";

import { useQuery } from "@tanstack/react-query";
import { FolderGit2 } from "lucide-react";
import type { ReactNode } from "react";
import { api } from "@/components/api/client";
import { allProjects } from "@/components/api/lists";
import { OpenConflicts } from "@/components/conflicts/open-conflicts";
import { DiffViewer } from "@/components/diffs/diff-viewer";
import { ButtonLink } from "@/components/ui/button";
import { Select } from "@/components/ui/field";
import { Page, PageHeader, Section } from "@/components/ui/page";
import { Query } from "@/components/ui/query";
import { EmptyState } from "@/components/ui/states";
import { useUrlState } from "@/components/ui/use-url-state";
import type { CandidateView } from "@/lib/proposals/schema";
import { Candidate } from "./candidate";
import { MergeQueue } from "./merge-queue";

function Branches({ projectId, candidate }: { projectId: string; candidate: CandidateView }): ReactNode {
  const { base_commit, commit, target_branch } = candidate;
  return (
    <div className="space-y-10">
      <div className="grid items-start gap-10 xl:grid-cols-[minmax(0,1fr)_24rem]">
        <Candidate projectId={projectId} candidate={candidate} />
        <div className="min-w-0">
          <MergeQueue projectId={projectId} targetBranch={target_branch} />
          <OpenConflicts projectId={projectId} targetBranch={target_branch} />
        </div>
      </div>
      {base_commit && commit && (
        <Section title="Combined diff" description={`All that promotion would bring to ${target_branch}.`}>
          <DiffViewer projectId={projectId} from={base_commit} to={commit} />
        </Section>
      )}
    </div>
  );
}

function ProjectBranches({ id }: { id: string }): ReactNode {
  const candidate = useQuery(api.branches.candidate.queryOptions({ input: { id } }));
  return <Query of={candidate}>{(loaded) => <Branches projectId={id} candidate={loaded} />}</Query>;
}

function NoProjects(): ReactNode {
  return (
    <EmptyState
      icon={<FolderGit2 />}
      title="There is no project yet"
      action={<ButtonLink href="/welcome">Open the set-up guide</ButtonLink>}
    >
      Add a repository, and its branches show here.
    </EmptyState>
  );
}

export function BranchesPage(): ReactNode {
  const projects = useQuery(allProjects);
  const [linked, setLinked] = useUrlState("project");
  const ids = projects.data?.map(({ id }) => id) ?? [];
  const id = linked || ids[0];
  const picker = id && (
    <Select aria-label="Project" value={id} onChange={({ target }) => setLinked(target.value)} className="w-44">
      {[...new Set([...ids, id])].map((one) => (
        <option key={one}>{one}</option>
      ))}
    </Select>
  );
  return (
    <Page width="full">
      <PageHeader title="Branches" description="Approved work, on its way to the target." actions={picker} />
      <Query of={projects}>{() => (id ? <ProjectBranches key={id} id={id} /> : <NoProjects />)}</Query>
    </Page>
  );
}
