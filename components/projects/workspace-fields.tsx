"use client";

import type { ReactNode } from "react";
import { Checkbox, Field, Textarea } from "@/components/ui/field";
import { FieldRow } from "@/components/ui/form";
import { linesIn, textIn } from "@/components/ui/form-data";
import type { GoalOverrides, ProjectSettings } from "@/lib/projects/settings";

type Name = Exclude<keyof ProjectSettings, keyof GoalOverrides | "delivery">;

/** As a change to settings, in which null removes one. */
export function workspaceSettingsIn(data: FormData): { [Key in Name]-?: NonNullable<ProjectSettings[Key]> | null } {
  return {
    setup_command: textIn(data, "setup_command") ?? null,
    build_command: textIn(data, "build_command") ?? null,
    test_command: textIn(data, "test_command") ?? null,
    copy_files: linesIn(data, "copy_files") ?? null,
    protected_paths: linesIn(data, "protected_paths") ?? null,
    allowed_hosts: linesIn(data, "allowed_hosts") ?? null,
    readable_paths: linesIn(data, "readable_paths") ?? null,
    allow_unconfined_commands: data.has("allow_unconfined_commands") || null,
    require_other_approver: data.has("require_other_approver") || null,
  };
}

export function WorkspaceFields({ initial }: { initial: ProjectSettings }): ReactNode {
  function field(
    name: Exclude<Name, "allow_unconfined_commands" | "require_other_approver">,
    label: string,
    hint?: string,
  ): ReactNode {
    return (
      <Field label={label} hint={hint}>
        <Textarea mono rows={1} name={name} defaultValue={[initial[name]].flat().join("\n")} />
      </Field>
    );
  }

  return (
    <>
      {field("setup_command", "Set-up command", "Installs dependencies. What it writes never enters a diff.")}
      <FieldRow>
        {field("build_command", "Build command")}
        {field("test_command", "Test command")}
      </FieldRow>
      <FieldRow>
        {field("copy_files", "Files to copy in", "Untracked ones, such as .env. One on each line.")}
        {field("protected_paths", "Protected paths", "Reviews flag changes to these. One glob on each line.")}
      </FieldRow>
      <FieldRow>
        {field("allowed_hosts", "Allowed hosts", "Commands reach no others. One on each line.")}
        {field("readable_paths", "Readable paths", "Toolchains in the home folder. One on each line.")}
      </FieldRow>
      <Checkbox
        name="require_other_approver"
        label="Require a second person"
        hint="Whoever started a goal cannot approve its work, pick its winner or resolve its conflicts."
        defaultChecked={initial.require_other_approver}
      />
      <Checkbox
        name="allow_unconfined_commands"
        label="Run commands unconfined when there is no sandbox"
        hint="Without asking anyone, agents can then do whatever the user who runs Reins can."
        defaultChecked={initial.allow_unconfined_commands}
      />
    </>
  );
}
