"use client";

import { useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { api } from "@/components/api/client";
import { Field, Select, Textarea } from "@/components/ui/field";
import { Query } from "@/components/ui/query";
import type { NewStep, ResourceContent, ResourceView } from "@/lib/undo/schema";
import { documentStep, documentText, faultIn, recordStep, type Typed, toTyped } from "./typed-values";

type Editing = { resource: ResourceView; onChange: (step: NewStep) => void };

const forms = [
  { form: "text", label: "Text" },
  { form: "json", label: "JSON" },
  { form: "absent", label: "Absent" },
] as const;

type ValueFieldProps = { field: string; typed: Typed; onChange: (typed: Typed) => void };

function ValueField({ field, typed, onChange }: ValueFieldProps): ReactNode {
  const { form, text } = typed;
  const fault = faultIn(typed);
  return (
    <Field label={field} error={fault}>
      <div className="flex items-start gap-2">
        <Textarea
          mono
          rows={1}
          ref={(element) => element?.setCustomValidity(fault ?? "")}
          value={form === "absent" ? "" : text}
          placeholder={form === "absent" ? "Not in the record" : undefined}
          onChange={({ target }) => onChange({ form: form === "absent" ? "text" : form, text: target.value })}
        />
        <Select
          id={undefined}
          aria-label={`Form of ${field}`}
          aria-invalid={false}
          className="w-28 shrink-0"
          value={form}
          onChange={({ target }) => onChange({ form: forms[target.selectedIndex]?.form ?? form, text })}
        >
          {forms.map((option) => (
            <option key={option.form} value={option.form}>
              {option.label}
            </option>
          ))}
        </Select>
      </div>
    </Field>
  );
}

/** Only the fields that were touched are sent, so the form never writes back a stale value of another. */
function RecordFields({ resource, content, onChange }: Editing & { content: ResourceContent }): ReactNode {
  const [edited, setEdited] = useState<ReadonlyMap<string, Typed>>(new Map());

  function edit(field: string, typed: Typed): void {
    const next = new Map(edited).set(field, typed);
    setEdited(next);
    onChange(recordStep(resource.id, next));
  }

  return content.values.map(
    ({ field, value }) =>
      field !== null && (
        <ValueField
          key={field}
          field={field}
          typed={edited.get(field) ?? toTyped(value)}
          onChange={(typed) => edit(field, typed)}
        />
      ),
  );
}

/** Starts from what the resource holds now. */
export function StepFields({ resource, onChange }: Editing): ReactNode {
  const { id, kind } = resource;
  const query = useQuery(api.resources.read.queryOptions({ input: { id }, meta: { immutable: true }, gcTime: 0 }));
  return (
    <Query of={query}>
      {(content) =>
        kind === "json_record" ? (
          <RecordFields resource={resource} content={content} onChange={onChange} />
        ) : (
          <Field label="Text" hint="The whole document is replaced by this.">
            <Textarea
              mono
              rows={8}
              defaultValue={documentText(content)}
              onChange={({ target }) => onChange(documentStep(id, documentText(content), target.value))}
            />
          </Field>
        )
      }
    </Query>
  );
}
