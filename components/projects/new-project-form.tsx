"use client";

import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { api } from "@/components/api/client";
import { Field, Input } from "@/components/ui/field";
import { FieldRow, Form, FormFooter } from "@/components/ui/form";
import { textIn } from "@/components/ui/form-data";
import { idFromRepository } from "./id-from-repository";

export function NewProjectForm({ onDone }: { onDone?: (id: string) => void }): ReactNode {
  const [repository, setRepository] = useState("");
  const [typedId, setTypedId] = useState<string>();
  const id = typedId ?? idFromRepository(repository);
  const create = useMutation(
    api.projects.create.mutationOptions({ onSuccess: (project) => onDone?.(project.id), meta: { inline: true } }),
  );
  return (
    <Form
      onSubmit={(data) => create.mutate({ id: id.trim(), repository, target_branch: textIn(data, "target_branch") })}
    >
      <Field
        label="Repository"
        hint="A path on the machine that runs Reins, or a git URL. Agents work in a clone of it."
      >
        <Input
          mono
          value={repository}
          onChange={({ target }) => setRepository(target.value)}
          placeholder="/srv/git/website"
          required
        />
      </Field>
      <FieldRow>
        <Field label="Project id">
          <Input mono value={id} onChange={({ target }) => setTypedId(target.value)} required />
        </Field>
        <Field label="Target branch" hint="Approved work lands here.">
          <Input mono name="target_branch" placeholder="Its default branch" />
        </Field>
      </FieldRow>
      <FormFooter of={create} permission="projects.manage">
        {create.isPending ? "Cloning…" : "Add repository"}
      </FormFooter>
    </Form>
  );
}
