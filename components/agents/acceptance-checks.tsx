"use client";

import { X } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { Select } from "@/components/ui/field";
import type { AcceptanceCheck } from "@/lib/agents/mission";
import { BoundField, type FieldSpec } from "./bound-field";
import { editYaml, itemsAt, textAt, type YamlPath } from "./edit-yaml";
import type { Editable } from "./use-draft";

const ACCEPTANCE = ["mission", "acceptance"];
const NO_CHECKS = "With no check, a run can succeed but is never verified.";

/** Each type of check has one field beside its id, kept under `name`. */
const checkFields: Record<AcceptanceCheck["type"], FieldSpec & { name: string }> = {
  output_contains: { name: "value", label: "The output contains", rows: 1 },
  output_not_contains: { name: "value", label: "The output does not contain", rows: 1 },
  output_regex: {
    name: "value",
    label: "The output matches a pattern",
    hint: "RE2 syntax. (?i) ignores case.",
    mono: true,
  },
  output_json_schema: { name: "schema", label: "The output fits a JSON Schema", kind: "json", mono: true, rows: 4 },
  required_tool: { name: "tool", label: "A tool was used with success", placeholder: "shell", mono: true },
  command_succeeds: {
    name: "command",
    label: "A command succeeds",
    hint: "It runs in the sandbox, on the run's final files.",
    placeholder: "npm test",
    mono: true,
    rows: 1,
  },
  max_duration: { name: "duration", label: "The run takes at most", placeholder: "2m" },
  max_cost: { name: "cost_usd", label: "The run costs at most (USD)", kind: "number", placeholder: "0.25" },
  business_outcome: {
    name: "claim",
    label: "A person attests that",
    hint: "It stays unknown until someone does, whatever the model says.",
    rows: 1,
  },
};

const fieldsByType = new Map(Object.entries(checkFields));

function Check({ draft, path, label }: { draft: Editable; path: YamlPath; label: string }): ReactNode {
  const type = textAt(draft.document, [...path, "type"]);
  const field = fieldsByType.get(type.toLowerCase());
  return (
    <fieldset aria-label={label} className="flex min-w-0 items-start gap-2 py-3 pr-1.5 pl-3">
      <div className="grid min-w-0 grow gap-3 sm:grid-cols-[minmax(0,1fr)_8rem]">
        {field ? (
          <BoundField draft={draft} path={[...path, field.name]} {...field} />
        ) : (
          <p className="text-danger">There is no check of the type "{type}". Fix it in the YAML, or remove it.</p>
        )}
        <BoundField draft={draft} path={[...path, "id"]} label="Check id" placeholder="Optional" mono />
      </div>
      <Button
        variant="ghost"
        size="icon"
        aria-label={`Remove ${label.toLowerCase()}`}
        className="mt-7"
        onClick={() => draft.write(editYaml(draft.yaml, path, undefined))}
      >
        <X />
      </Button>
    </fieldset>
  );
}

type AcceptanceChecksProps = {
  draft: Editable;
  path?: YamlPath;
  empty?: string;
  /** The types that are not on offer. */
  without?: string[];
};

export function AcceptanceChecks(props: AcceptanceChecksProps): ReactNode {
  const { draft, path: list = ACCEPTANCE, empty = NO_CHECKS, without = [] } = props;
  const checks = itemsAt(draft.document, list) ?? [];
  const offered = [...fieldsByType].filter(([type]) => !without.includes(type));
  return (
    <div className="space-y-2">
      <h3 className="font-medium">Acceptance checks</h3>
      {checks.length === 0 ? (
        <p className="text-muted">{empty}</p>
      ) : (
        <div className="divide-y rounded-lg border">
          {checks.map((path, index) => (
            <Check key={path.join()} draft={draft} path={path} label={`Check ${index + 1}`} />
          ))}
        </div>
      )}
      <Select
        aria-label="Add a check"
        value=""
        className="md:w-64"
        onChange={({ target }) => draft.write(editYaml(draft.yaml, [...list, checks.length], { type: target.value }))}
      >
        <option value="" disabled>
          Add a check…
        </option>
        {offered.map(([type, { label }]) => (
          <option key={type} value={type}>
            {label}
          </option>
        ))}
      </Select>
    </div>
  );
}
