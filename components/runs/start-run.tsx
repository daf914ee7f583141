"use client";

import { useMutation, useQuery } from "@tanstack/react-query";
import { Bot } from "lucide-react";
import { useRouter } from "next/navigation";
import { type ReactNode, useState } from "react";
import { api } from "@/components/api/client";
import { allAgents, allProjects } from "@/components/api/lists";
import { Button, ButtonLink } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { Checkbox, Field, Select, Textarea } from "@/components/ui/field";
import { FieldRow, Form, FormFooter } from "@/components/ui/form";
import { textIn } from "@/components/ui/form-data";
import { Query } from "@/components/ui/query";
import { EmptyState } from "@/components/ui/states";
import { useUrlState } from "@/components/ui/use-url-state";
import type { AgentSummary } from "@/lib/agents/schema";

function RunForm({ agents }: { agents: AgentSummary[] }): ReactNode {
  const router = useRouter();
  const projects = useQuery(allProjects).data ?? [];
  const [filteredAgent] = useUrlState("agent_id");
  const [simulation, setSimulation] = useState(false);
  const start = useMutation(
    api.runs.create.mutationOptions({ onSuccess: ({ id }) => router.push(`/runs/${id}`), meta: { inline: true } }),
  );

  function submit(data: FormData): void {
    start.mutate({
      agent_id: textIn(data, "agent_id") ?? "",
      input: textIn(data, "input") ?? "",
      project_id: textIn(data, "project_id"),
      simulation,
    });
  }

  return (
    <Form onSubmit={submit}>
      <FieldRow>
        <Field label="Agent">
          <Select name="agent_id" defaultValue={filteredAgent}>
            {agents.map(({ id, name, scripted }) => (
              <option key={id} value={id}>
                {name}
                {name !== id && ` (${id})`}
                {scripted && " · Scripted"}
              </option>
            ))}
          </Select>
        </Field>
        <Field label="Project">
          <Select name="project_id">
            <option value="">None, so no files</option>
            {projects.map(({ id }) => (
              <option key={id}>{id}</option>
            ))}
          </Select>
        </Field>
      </FieldRow>
      <Field label="Input">
        <Textarea name="input" rows={5} required placeholder="What should the agent do?" />
      </Field>
      <Checkbox
        label="Simulation"
        hint="Model calls are real, and are paid for. Nobody is asked, commands have no network, and no score counts it."
        checked={simulation}
        onChange={(event) => setSimulation(event.target.checked)}
      />
      <FormFooter of={start} cancel="Cancel" pending={start.isPending || start.isSuccess}>
        {simulation ? "Start simulation" : "Start run"}
      </FormFooter>
    </Form>
  );
}

function RunFormOrGuide(): ReactNode {
  const guide = (
    <EmptyState
      icon={<Bot />}
      title="No agents yet"
      action={<ButtonLink href="/welcome">Open the set-up guide</ButtonLink>}
    >
      Connect a model and create an agent, or load the sample.
    </EmptyState>
  );
  return (
    <Query of={useQuery(allAgents)}>{(agents) => (agents.length > 0 ? <RunForm agents={agents} /> : guide)}</Query>
  );
}

export function StartRun(): ReactNode {
  return (
    <Dialog
      wide
      title="New run"
      description="One agent, outside any goal. Its changes are kept as a diff, and nothing is proposed."
      trigger={
        <Button variant="primary" permission="runs.write">
          New run
        </Button>
      }
    >
      <RunFormOrGuide />
    </Dialog>
  );
}
