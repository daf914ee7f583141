"use client";

import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { api, client } from "@/components/api/client";
import { allProjects } from "@/components/api/lists";
import { Button } from "@/components/ui/button";
import { Confirm } from "@/components/ui/confirm";
import { Field, Select, Textarea } from "@/components/ui/field";
import { textIn } from "@/components/ui/form-data";
import { Query } from "@/components/ui/query";
import type { ReleaseSummary } from "@/lib/releases/schema";

const kinds = {
  simulate: {
    label: "Simulate",
    title: "Simulate",
    description:
      "Model calls are real, and are paid for. Nobody is asked, and commands have no network. The accepted regression checks are replayed too.",
    action: "Start simulation",
  },
  candidateRun: {
    label: "Start a run",
    title: "Start a candidate run of",
    description: "A real run with this release. Its changes are kept as a diff, and nothing is proposed.",
    action: "Start candidate run",
  },
};

/** They open on what the release was last given, since a candidate run mostly repeats its simulation. */
function RunFields({ id }: { id: string }): ReactNode {
  const projects = useQuery(allProjects);
  const runs = useQuery(api.releases.runs.queryOptions({ input: { id, limit: 1 }, gcTime: 0 }));
  return (
    <Query of={runs}>
      {({ items: [last] }) => (
        <Query of={projects}>
          {(listed) => (
            <>
              <Field label="Input">
                <Textarea
                  name="input"
                  rows={4}
                  required
                  placeholder="What should the agent do?"
                  defaultValue={last?.input}
                />
              </Field>
              <Field label="Project">
                <Select name="project_id" defaultValue={last?.project_id ?? ""}>
                  <option value="">None, so no files</option>
                  {listed.map((project) => (
                    <option key={project.id}>{project.id}</option>
                  ))}
                </Select>
              </Field>
            </>
          )}
        </Query>
      )}
    </Query>
  );
}

type StartReleaseRunProps = {
  release: ReleaseSummary;
  kind: keyof typeof kinds;
  primary: boolean;
  onStart: () => void;
};

export function StartReleaseRun({ release: { id, name }, kind, primary, onStart }: StartReleaseRunProps): ReactNode {
  const { label, title, description, action } = kinds[kind];

  async function start(data: FormData): Promise<void> {
    await client.releases[kind]({ id, input: textIn(data, "input") ?? "", project_id: textIn(data, "project_id") });
    onStart();
  }

  return (
    <Confirm
      key={id}
      trigger={
        <Button size="sm" variant={primary ? "primary" : "secondary"} permission="releases.manage">
          {label}
        </Button>
      }
      title={`${title} ${name}`}
      description={description}
      action={action}
      onConfirm={start}
    >
      <RunFields id={id} />
    </Confirm>
  );
}
