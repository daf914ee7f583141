"use client";

import type { ReactNode } from "react";
import { Callout } from "@/components/ui/callout";
import { FieldRow } from "@/components/ui/form";
import { Section } from "@/components/ui/page";
import { defaults } from "@/lib/base/limits";
import { AcceptanceChecks } from "./acceptance-checks";
import { BoundField } from "./bound-field";
import { obstacleToEditing } from "./edit-yaml";
import { EngineFields, isOutside } from "./engine-fields";
import { ToolChoice } from "./tool-choice";
import type { Draft } from "./use-draft";

const OUTSIDE_CEILINGS =
  "Time and turns always hold, and each prompt or tool call is a turn. A cost ceiling can only act on what the agent reports, after it is spent.";
const OUTSIDE_TOOLS = "Reins can refuse only the calls that an outside agent asks about.";

const ceiling = { kind: "number", placeholder: "None" } as const;

function MissionFields({ draft }: { draft: Draft }): ReactNode {
  return (
    <Section title="Mission" description="What every run must achieve, and the limits that stop it.">
      <BoundField draft={draft} path={["mission", "goal"]} label="Mission goal" rows={2} />
      <AcceptanceChecks draft={draft} />
      <FieldRow>
        <BoundField
          draft={draft}
          path={["mission", "limits", "max_cost_usd"]}
          label="Cost per run (USD)"
          {...ceiling}
        />
        <BoundField
          draft={draft}
          path={["mission", "limits", "max_duration"]}
          label="Time per run"
          placeholder="90s, 2m or 1h30m"
        />
      </FieldRow>
      <ToolChoice
        draft={draft}
        path={["mission", "limits", "allowed_tools"]}
        label="Allow only some tools on this mission"
        hint={isOutside(draft) ? OUTSIDE_TOOLS : "A call to any other is refused, and the run's proof records it."}
      />
    </Section>
  );
}

export function DefinitionForm({ draft, readOnly }: { draft: Draft; readOnly: boolean }): ReactNode {
  const obstacle = obstacleToEditing(draft.document);
  return (
    <fieldset aria-label="Definition" disabled={readOnly || obstacle !== undefined} className="min-w-0">
      {obstacle && <Callout className="mb-6">{obstacle}</Callout>}
      <Section title="Agent">
        <FieldRow>
          <BoundField draft={draft} path={["id"]} label="Id" mono disabled={draft.base !== null} />
          <BoundField draft={draft} path={["name"]} label="Name" />
        </FieldRow>
        <BoundField draft={draft} path={["description"]} label="Description" rows={1} />
        <BoundField draft={draft} path={["system_prompt"]} label="System prompt" rows={5} />
        <ToolChoice
          draft={draft}
          path={["tools"]}
          label="Choose its tools"
          hint={
            isOutside(draft)
              ? OUTSIDE_TOOLS
              : "Otherwise it has the built-in ones. It gets an MCP or Safe Undo tool only if you choose it."
          }
        />
      </Section>
      <EngineFields draft={draft} />
      <Section title="Ceilings" description={isOutside(draft) && OUTSIDE_CEILINGS}>
        <FieldRow>
          <BoundField
            draft={draft}
            path={["max_turns"]}
            label="Turns per run"
            kind="number"
            placeholder={String(defaults.maxTurns)}
          />
          <BoundField draft={draft} path={["max_daily_cost_usd"]} label="Daily cost (USD)" {...ceiling} />
          <BoundField draft={draft} path={["max_monthly_cost_usd"]} label="Monthly cost (USD)" {...ceiling} />
        </FieldRow>
      </Section>
      <MissionFields draft={draft} />
    </fieldset>
  );
}
