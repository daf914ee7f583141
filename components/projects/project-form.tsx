"use client";

import { useMutation, useQuery } from "@tanstack/react-query";
import { type ReactNode, useRef, useState } from "react";
import { toast } from "sonner";
import { useRefusal } from "@/components/api/actor";
import { api, client } from "@/components/api/client";
import { Button } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { Form, FormActions, FormError } from "@/components/ui/form";
import { Loading } from "@/components/ui/states";
import type { ProjectChanges, ProjectView } from "@/lib/projects/schema";
import type { ProjectSettings } from "@/lib/projects/settings";
import { SetupResult } from "./setup-report";

type ProjectFormProps = {
  project: ProjectView;
  read: (data: FormData) => Omit<ProjectChanges, "id">;
  action: string;
  onSaved?: () => void;
  /** The fields, given the settings to start from. */
  children: (initial: ProjectSettings) => ReactNode;
};

/** The outcome appears under the buttons, which are often at the foot of the window. */
function reveal(outcome: HTMLElement | null): void {
  outcome?.scrollIntoView({ block: "nearest" });
}

/** Saves and tests a project's settings. One that has none yet starts from what its files suggest. */
export function ProjectForm({ project, read, action, onSaved, children }: ProjectFormProps): ReactNode {
  const { id, settings } = project;
  const form = useRef<HTMLFormElement>(null);
  const readOnly = useRefusal("projects.manage") !== undefined;
  const bare = Object.keys(settings).length === 0 && !readOnly;
  const [openedBare] = useState(bare);
  const suggestion = useQuery(
    api.projects.suggest.queryOptions({ input: { id }, enabled: openedBare, meta: { immutable: true }, gcTime: 0 }),
  );
  const suggested = bare ? (suggestion.data?.settings ?? {}) : {};
  const submit = useMutation({
    mutationFn: async ({ data, test }: { data: FormData; test: boolean }) => {
      await client.projects.update({ id, ...read(data) });
      return test ? client.projects.testSetup({ id }) : null;
    },
    onSuccess: (report) => {
      if (!report) {
        toast.success(`Saved ${id}`);
        onSaved?.();
      }
    },
    meta: { inline: true },
  });
  const testing = submit.isPending && submit.variables.test;

  if (suggestion.isLoading) {
    return <Loading />;
  }
  return (
    <Form ref={form} onSubmit={(data) => submit.mutate({ data, test: false })}>
      {Object.keys(suggested).length > 0 && (
        <Callout tone="active">
          The workspace settings below are suggested by the repository's files, and are not saved yet.
        </Callout>
      )}
      <fieldset disabled={readOnly} className="min-w-0 space-y-4">
        {children({ ...suggested, ...settings })}
      </fieldset>
      <FormActions>
        <Button
          permission="projects.manage"
          title="Saves, then runs the commands in a fresh workspace"
          pending={testing}
          onClick={() =>
            form.current?.reportValidity() && submit.mutate({ data: new FormData(form.current), test: true })
          }
        >
          Test set-up
        </Button>
        <Button type="submit" variant="primary" permission="projects.manage" pending={submit.isPending && !testing}>
          {action}
        </Button>
      </FormActions>
      <div key={submit.status} ref={reveal} className="empty:hidden">
        {testing && <Callout>Running the commands in a fresh workspace. A first install can take minutes.</Callout>}
        <FormError error={submit.error} />
        {submit.data && <SetupResult report={submit.data} />}
      </div>
    </Form>
  );
}
