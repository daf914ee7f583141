"use client";

import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { useRefusal } from "@/components/api/actor";
import { api } from "@/components/api/client";
import { ModelInput, ProviderSelect } from "@/components/providers/model-picker";
import { Field, Select } from "@/components/ui/field";
import { FieldRow } from "@/components/ui/form";
import { Section } from "@/components/ui/page";
import { defaults } from "@/lib/base/limits";
import { BoundField, errorAt, useBinding } from "./bound-field";
import { editYaml, textAt } from "./edit-yaml";
import { Grant } from "./grant";
import { HarnessFields } from "./harness-fields";
import type { Draft } from "./use-draft";

const PROVIDER = ["llm", "provider"];
const MODEL = ["llm", "model"];

const hints: Record<string, string> = {
  acp: "It works in the sandbox, and its messages, calls and plan show in the timeline.",
  command: "It reads the task on standard input. If it exits with 0, its changes become the proposal.",
};

function ModelFields({ draft }: { draft: Draft }): ReactNode {
  const provider = useBinding(draft, PROVIDER);
  const model = useBinding(draft, MODEL);
  return (
    <>
      <FieldRow>
        <Field label="Provider" error={provider.value ? errorAt(draft, PROVIDER) : errorAt(draft, ["llm"])}>
          <ProviderSelect {...provider} />
        </Field>
        <Field label="Model" error={model.value ? errorAt(draft, MODEL) : undefined}>
          <ModelInput provider={provider.value} {...model} />
        </Field>
      </FieldRow>
      <FieldRow>
        <BoundField
          draft={draft}
          path={["llm", "max_tokens"]}
          label="Tokens per reply"
          kind="number"
          placeholder={String(defaults.maxOutputTokens)}
        />
        <BoundField
          draft={draft}
          path={["llm", "temperature"]}
          label="Temperature"
          kind="number"
          placeholder="The model's own"
        />
      </FieldRow>
    </>
  );
}

export function isOutside({ document }: Draft): boolean {
  return document.has("harness");
}

/** What does the work: a model in the built-in loop, or an outside agent with what it is granted. */
export function EngineFields({ draft }: { draft: Draft }): ReactNode {
  const presets = useQuery(api.harnesses.presets.queryOptions({ meta: { immutable: true } })).data?.items ?? [];
  const locked = useRefusal("tools.manage") !== undefined;
  const kind = isOutside(draft) ? textAt(draft.document, ["harness", "kind"]) : "model";
  const program = textAt(draft.document, ["harness", "command", 0]);
  const preset = presets.find(({ harness }) => harness.kind === kind && harness.command[0] === program);

  function choose(choice: string): void {
    const harness = presets.find(({ id }) => id === choice)?.harness ?? { kind: choice, command: [] };
    const [gone, added, value] =
      choice === "model" ? ["harness", "llm", { provider: "", model: "" }] : ["llm", "harness", harness];
    draft.write(editYaml(editYaml(draft.yaml, [gone], undefined), [added], value));
  }

  return (
    <>
      <Section title="Engine">
        <fieldset disabled={locked} className="min-w-0 space-y-4">
          <Field label="Runs on" hint={locked ? "Only an admin can set up or change an outside agent." : hints[kind]}>
            <Select value={preset?.id ?? kind} onChange={({ target }) => choose(target.value)}>
              <option value="model">A model, with the built-in agent</option>
              <optgroup label="Outside agents">
                {presets.map(({ id, name }) => (
                  <option key={id} value={id}>
                    {name}
                  </option>
                ))}
                <option value="acp">Another ACP agent</option>
                <option value="command">A command</option>
              </optgroup>
            </Select>
          </Field>
          {isOutside(draft) && <HarnessFields draft={draft} preset={preset} />}
        </fieldset>
        {!isOutside(draft) && <ModelFields draft={draft} />}
      </Section>
      {isOutside(draft) && <Grant preset={preset} />}
    </>
  );
}
