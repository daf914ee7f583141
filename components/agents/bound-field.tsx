"use client";

import { type ChangeEvent, type ReactNode, useState } from "react";
import { Field, Input, Textarea } from "@/components/ui/field";
import { fieldName } from "@/lib/base/issues";
import { editYaml, textAt, textsAt, type YamlPath } from "./edit-yaml";
import type { Editable } from "./use-draft";

type Kind = "text" | "number" | "json" | "lines" | "pairs";

/** Text that does not fit its kind is written as it is, so that the definition's own check names the fault. */
function toValue(text: string, kind: Kind): unknown {
  if (text === "") {
    return undefined;
  }
  if (kind === "number" && Number.isFinite(Number(text)) && text.trim() !== "") {
    return Number(text);
  }
  const lines = text.split("\n").filter((line) => line !== "");
  if (kind === "lines") {
    return lines;
  }
  if (kind === "pairs") {
    return Object.fromEntries(lines.map((line) => line.split("=")).map(([name, ...value]) => [name, value.join("=")]));
  }
  try {
    return kind === "json" ? JSON.parse(text) : text;
  } catch {
    return text;
  }
}

export function errorAt({ reading }: Editable, path: YamlPath): string | undefined {
  const prefix = `${fieldName(path)}: `;
  return reading.errors.find(({ message }) => message.startsWith(prefix))?.message.slice(prefix.length);
}

type Binding = {
  value: string;
  onChange: (event: ChangeEvent<HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement>) => void;
  onBlur: () => void;
};

/**
 * Ties a control to one value. While it has the focus it shows what was typed ("0." is not yet a number), and each
 * keystroke edits the YAML as it was before the first, so a value that is cleared and retyped keeps its place and comment.
 */
export function useBinding(draft: Editable, path: YamlPath, kind: Kind = "text"): Binding {
  const [last, setLast] = useState<{ text: string; before: string; after: string } | null>(null);
  const typing = last?.after === draft.yaml ? last : null;
  const stored =
    kind === "lines" || kind === "pairs" ? textsAt(draft.document, path).join("\n") : textAt(draft.document, path);
  return {
    value: typing?.text ?? stored,
    onChange: ({ target: { value: text } }) => {
      const before = typing?.before ?? draft.yaml;
      const after = editYaml(before, path, toValue(text, kind));
      setLast({ text, before, after });
      draft.write(after);
    },
    onBlur: () => setLast(null),
  };
}

export type FieldSpec = {
  label: string;
  hint?: string;
  placeholder?: string;
  kind?: Kind;
  mono?: boolean;
  /** Makes it a text area. */
  rows?: number;
  disabled?: boolean;
};

type BoundFieldProps = FieldSpec & { draft: Editable; path: YamlPath };

export function BoundField({ draft, path, label, hint, kind, rows, ...control }: BoundFieldProps): ReactNode {
  const binding = useBinding(draft, path, kind);
  return (
    <Field label={label} hint={hint} error={errorAt(draft, path)}>
      {rows ? (
        <Textarea {...control} {...binding} rows={rows} />
      ) : (
        <Input {...control} {...binding} autoComplete="off" inputMode={kind === "number" ? "decimal" : undefined} />
      )}
    </Field>
  );
}
