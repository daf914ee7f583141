"use client";

import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useMemo, useState } from "react";
import { parseDocument, stringify } from "yaml";
import { AcceptanceChecks } from "@/components/agents/acceptance-checks";
import { BoundField } from "@/components/agents/bound-field";
import { ToolChoice } from "@/components/agents/tool-choice";
import { client } from "@/components/api/client";
import { Disclosure } from "@/components/ui/disclosure";
import { Field, Input, Textarea } from "@/components/ui/field";
import { FieldRow, Form, FormFooter } from "@/components/ui/form";
import { textIn } from "@/components/ui/form-data";
import { readDocument } from "@/lib/base/read-document";
import type { CheckView } from "@/lib/releases/regressions/schema";
import { expectation } from "@/lib/releases/replays/schema";

/** The expectation is held as YAML, which the fields of an agent's mission know how to edit. */
export function CheckEditor({ check: current, onDone }: { check: CheckView; onDone: () => void }): ReactNode {
  // The page goes on following the check, and a save must name the version that the edits began from.
  const [check] = useState(current);
  const [input, setInput] = useState(check.input);
  const [yaml, write] = useState(() => stringify(check.expectation));
  const draft = useMemo(
    () => ({ yaml, write, document: parseDocument(yaml), reading: readDocument(yaml, { schema: expectation }) }),
    [yaml],
  );
  const save = useMutation({
    mutationFn: async (data: FormData) => {
      const { value, errors } = draft.reading;
      if (!value) {
        throw new Error(errors[0]?.message);
      }
      return client.regressionChecks.edit({
        id: check.id,
        version: check.version,
        title: textIn(data, "title"),
        input: input === check.input ? undefined : input,
        base_commit: textIn(data, "base_commit"),
        expectation: value,
      });
    },
    onSuccess: onDone,
    meta: { inline: true },
  });
  return (
    <Form onSubmit={save.mutate}>
      <Field label="Title">
        <Input name="title" defaultValue={check.title} required />
      </Field>
      <Field label="Input">
        <Textarea value={input} onChange={({ target }) => setInput(target.value)} required />
      </Field>
      {check.base_commit && (
        <Field label="Base commit">
          <Input name="base_commit" defaultValue={check.base_commit} mono required />
        </Field>
      )}
      <AcceptanceChecks
        draft={draft}
        path={["acceptance"]}
        empty="Say what must hold of the output or the files. The agent never sees it."
        without={check.project_id ? ["business_outcome"] : ["business_outcome", "command_succeeds"]}
      />
      <Disclosure summary="Limits" open={Object.keys(check.expectation.limits).length > 0}>
        <FieldRow>
          <BoundField draft={draft} path={["limits", "max_cost_usd"]} label="Cost (USD)" kind="number" />
          <BoundField draft={draft} path={["limits", "max_duration"]} label="Time" placeholder="90s, 2m or 1h30m" />
          <BoundField draft={draft} path={["limits", "max_turns"]} label="Turns" kind="number" />
        </FieldRow>
        <ToolChoice
          draft={draft}
          path={["limits", "allowed_tools"]}
          label="Expect only some tools"
          hint="A call to any other fails the check."
        />
      </Disclosure>
      <FormFooter of={save} cancel="Cancel">
        Save check
      </FormFooter>
    </Form>
  );
}
