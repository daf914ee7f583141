"use client";

import type { ReactNode } from "react";
import { Checkbox, Field, Input, Select } from "@/components/ui/field";
import { FieldRow } from "@/components/ui/form";
import { textIn } from "@/components/ui/form-data";
import type { ProjectChanges, ProjectView } from "@/lib/projects/schema";

const DERIVED = "From the repository's URL";

export function deliveryIn(data: FormData): { delivery: string | null } {
  return { delivery: textIn(data, "delivery") ?? null };
}

export function githubIn(data: FormData): ProjectChanges["github"] {
  if (data.has("github.forget")) {
    return null;
  }
  const given = {
    repository: textIn(data, "github.repository"),
    api_url: textIn(data, "github.api_url"),
    token: textIn(data, "github.token"),
  };
  return Object.values(given).some(Boolean) ? given : undefined;
}

export function GitHubFields({ project: { github, settings } }: { project: ProjectView }): ReactNode {
  return (
    <>
      <FieldRow>
        <Field label="Deliver approved work" hint="A protected branch needs a pull request.">
          <Select name="delivery" defaultValue={settings.delivery === "pull_request" ? "pull_request" : ""}>
            <option value="">By push to the target branch</option>
            <option value="pull_request">By pull request</option>
          </Select>
        </Field>
        <Field label="GitHub token" hint="It writes contents and pull requests, and reads checks and issues.">
          <Input
            mono
            name="github.token"
            type="password"
            autoComplete="new-password"
            placeholder={github ? "Stored, and never shown" : undefined}
          />
        </Field>
      </FieldRow>
      <FieldRow>
        <Field label="Name on GitHub" hint="As owner/name.">
          <Input mono name="github.repository" defaultValue={github?.repository} placeholder={DERIVED} />
        </Field>
        <Field label="API address" hint="A new address needs the token again.">
          <Input mono name="github.api_url" defaultValue={github?.api_url} placeholder={DERIVED} />
        </Field>
      </FieldRow>
      {github && <Checkbox name="github.forget" label="Remove the token" />}
    </>
  );
}
