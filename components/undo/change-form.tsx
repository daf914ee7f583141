"use client";

import { useMutation, useQuery } from "@tanstack/react-query";
import { Globe, X } from "lucide-react";
import { useRouter } from "next/navigation";
import { type ReactNode, useState } from "react";
import { api } from "@/components/api/client";
import { Button, ButtonLink } from "@/components/ui/button";
import { Field, Input, Select } from "@/components/ui/field";
import { Form, FormFooter } from "@/components/ui/form";
import { textIn } from "@/components/ui/form-data";
import { Query } from "@/components/ui/query";
import { EmptyState } from "@/components/ui/states";
import { limits } from "@/lib/base/limits";
import type { NewStep, ResourceView } from "@/lib/undo/schema";
import { allResources } from "./all-resources";
import { resourceKinds } from "./resource-kinds";
import { StepFields } from "./step-fields";
import { StepFrame } from "./step-frame";

/** `step` is missing until something in it has been edited. */
type Entry = { resource: ResourceView; step?: NewStep };

function ChangeForm({ resources }: { resources: ResourceView[] }): ReactNode {
  const router = useRouter();
  const [entries, setEntries] = useState<Entry[]>(
    resources.length === 1 ? resources.map((resource) => ({ resource })) : [],
  );
  const create = useMutation(
    api.changes.create.mutationOptions({ onSuccess: ({ id }) => router.push(`/undo/${id}`), meta: { inline: true } }),
  );
  const unused = resources.filter(({ id }) => entries.every(({ resource }) => resource.id !== id));
  const steps = entries.flatMap(({ step }) => step ?? []);

  function add(id: string): void {
    setEntries([...entries, ...unused.filter((resource) => resource.id === id).map((resource) => ({ resource }))]);
  }

  return (
    <Form onSubmit={(data) => create.mutate({ title: textIn(data, "title") ?? "", steps })}>
      <Field label="Title">
        <Input name="title" maxLength={limits.titleLength} required />
      </Field>
      {entries.map(({ resource }, index) => (
        <StepFrame
          key={resource.id}
          position={index + 1}
          resourceId={resource.id}
          url={resource.url}
          aside={
            <Button
              variant="ghost"
              size="icon"
              aria-label={`Leave out ${resource.id}`}
              onClick={() => setEntries(entries.toSpliced(index, 1))}
            >
              <X />
            </Button>
          }
        >
          <div className="flex flex-col gap-4 p-3.5">
            <StepFields resource={resource} onChange={(step) => setEntries(entries.with(index, { resource, step }))} />
          </div>
        </StepFrame>
      ))}
      {unused.length > 0 && entries.length < limits.stepsPerChange && (
        <Field label="Add a step" hint="Steps are applied in this order, and undone in reverse.">
          <Select value="" onChange={({ target }) => add(target.value)}>
            <option value="">Choose a resource</option>
            {unused.map(({ id, kind }) => (
              <option key={id} value={id}>
                {id} ({resourceKinds[kind].label})
              </option>
            ))}
          </Select>
        </Field>
      )}
      <FormFooter
        of={create}
        permission="changes.prepare"
        disabled={steps.length === 0}
        pending={create.isPending || create.isSuccess}
      >
        Prepare
      </FormFooter>
    </Form>
  );
}

export function PrepareChange(): ReactNode {
  const resources = useQuery(allResources);
  const toResources = <ButtonLink href="/undo?tab=resources">See the resources</ButtonLink>;
  return (
    <Query of={resources}>
      {(items) =>
        items.length === 0 ? (
          <EmptyState icon={<Globe />} title="No resource is registered" action={toResources}>
            Safe Undo covers only the records and documents that an admin has registered.
          </EmptyState>
        ) : (
          <ChangeForm resources={items} />
        )
      }
    </Query>
  );
}
