"use client";

import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { api } from "@/components/api/client";
import { NewProjectForm } from "@/components/projects/new-project-form";
import { ProjectForm } from "@/components/projects/project-form";
import { WorkspaceFields, workspaceSettingsIn } from "@/components/projects/workspace-fields";
import { ModelInput, ProviderSelect } from "@/components/providers/model-picker";
import { ModelTest } from "@/components/providers/model-test";
import { NewProviderForm } from "@/components/providers/provider-forms";
import { ProviderRow } from "@/components/providers/provider-row";
import { SandboxStatus } from "@/components/settings/sandbox-status";
import { Button } from "@/components/ui/button";
import { Checkbox, Field } from "@/components/ui/field";
import { FieldRow, Form, FormActions, FormFooter } from "@/components/ui/form";
import { textIn } from "@/components/ui/form-data";
import { List } from "@/components/ui/list";
import { useUrlState } from "@/components/ui/use-url-state";
import type { ProviderView } from "@/lib/models/schema";
import type { ProjectChanges, ProjectView } from "@/lib/projects/schema";

type Step = { onDone: () => void };

export function ModelStep({ provider, onDone }: Step & { provider?: ProviderView }): ReactNode {
  const [, setModel] = useUrlState("model");
  if (!provider) {
    return <NewProviderForm />;
  }
  return (
    <div className="space-y-4">
      <List label="Provider">
        <ProviderRow provider={provider} />
      </List>
      <ModelTest provider={provider.id} onChosen={setModel} />
      <FormActions>
        <Button variant="primary" onClick={onDone}>
          Continue
        </Button>
      </FormActions>
    </div>
  );
}

/** Only a command that is given can be required. */
function firstSettingsIn(data: FormData): Pick<ProjectChanges, "settings"> {
  const settings = workspaceSettingsIn(data);
  const required = (command: string | null): true | null => (data.has("require_checks") && command !== null) || null;
  return {
    settings: {
      ...settings,
      require_build: required(settings.build_command),
      require_tests: required(settings.test_command),
    },
  };
}

export function RepositoryStep({ project, onDone }: Step & { project?: ProjectView }): ReactNode {
  if (!project) {
    return <NewProjectForm />;
  }
  const { settings } = project;
  return (
    <ProjectForm project={project} read={firstSettingsIn} action="Save and continue" onSaved={onDone}>
      {(initial) => (
        <>
          <WorkspaceFields initial={initial} />
          <Checkbox
            name="require_checks"
            label="Require the build and the tests to pass"
            hint="Reins runs those commands on each proposal, and shows the reviewer what they printed."
            defaultChecked={Object.keys(settings).length === 0 || settings.require_build || settings.require_tests}
          />
          <SandboxStatus />
        </>
      )}
    </ProjectForm>
  );
}

export function AgentsStep({ provider: connected, onDone }: Step & { provider?: ProviderView }): ReactNode {
  const [chosen] = useUrlState("model");
  const [provider, setProvider] = useState(connected?.id ?? "");
  const create = useMutation(api.agents.createStarters.mutationOptions({ onSuccess: onDone, meta: { inline: true } }));
  return (
    <Form onSubmit={(data) => create.mutate({ provider, model: textIn(data, "model") ?? "" })}>
      <FieldRow>
        <Field label="Provider">
          <ProviderSelect value={provider} onChange={({ target }) => setProvider(target.value)} required />
        </Field>
        <Field label="Model" hint="It must be able to call tools.">
          <ModelInput name="model" provider={provider} defaultValue={chosen} required />
        </Field>
      </FieldRow>
      <FormFooter of={create} permission="instance.manage">
        Create agents
      </FormFooter>
    </Form>
  );
}
