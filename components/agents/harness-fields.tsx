"use client";

import type { ReactNode } from "react";
import { Callout } from "@/components/ui/callout";
import { Checkbox } from "@/components/ui/field";
import { type CallKind, callKind, type Preset } from "@/lib/agents/harnesses/schema";
import { BoundField } from "./bound-field";
import { editYaml, textAt, textsAt } from "./edit-yaml";
import type { Draft } from "./use-draft";

const COMMAND = ["harness", "command"];
const ENV = ["harness", "env"];
const AUTO_ALLOW = ["harness", "auto_allow"];

const callLabels: Record<CallKind, string> = {
  read: "Read files",
  search: "Search",
  think: "Think",
  edit: "Edit files",
  delete: "Delete files",
  move: "Move files",
  execute: "Run commands",
  fetch: "Fetch pages",
  other: "Anything else",
};

function AutoAllow({ draft }: { draft: Draft }): ReactNode {
  const allowed = textsAt(draft.document, AUTO_ALLOW);

  function toggle(kind: CallKind): void {
    const kinds = callKind.options.filter((one) => allowed.includes(one) !== (one === kind));
    draft.write(editYaml(draft.yaml, AUTO_ALLOW, kinds.length > 0 ? kinds : undefined));
  }

  return (
    <fieldset className="min-w-0 space-y-1.5">
      <legend className="font-medium">Allow without asking a person</legend>
      <div className="grid grid-cols-2 gap-x-4 sm:grid-cols-3">
        {callKind.options.map((kind) => (
          <Checkbox
            key={kind}
            label={callLabels[kind]}
            checked={allowed.includes(kind)}
            onChange={() => toggle(kind)}
          />
        ))}
      </div>
      <p className="text-muted text-xs">
        Its other requests wait in the inbox. A call that it does not ask about is held only by the sandbox.
      </p>
    </fieldset>
  );
}

/** A field of lines cannot show a value that is empty or has several. */
function fitsOnLines(values: string[]): boolean {
  return values.every((value) => /^.+$/.test(value));
}

export function HarnessFields({ draft, preset }: { draft: Draft; preset: Preset | undefined }): ReactNode {
  const isAcp = textAt(draft.document, ["harness", "kind"]) === "acp";
  const lines = (path: string[], hint: string): { disabled: boolean; hint: string } =>
    fitsOnLines(textsAt(draft.document, path))
      ? { disabled: false, hint }
      : { disabled: true, hint: "One of these is empty or spans lines, so edit them in the YAML." };
  return (
    <>
      {preset && (
        <Callout title={`Install ${preset.name} on the server`}>
          <code className="wrap-anywhere text-xs">{preset.install}</code>
          {!preset.tested && (
            <p className="mt-1 text-muted">This preset follows its documentation, and has not been run with Reins.</p>
          )}
        </Callout>
      )}
      <BoundField
        draft={draft}
        path={COMMAND}
        label="Command"
        kind="lines"
        mono
        rows={2}
        {...lines(COMMAND, "The program, then one argument on each line. No shell reads them.")}
      />
      <BoundField
        draft={draft}
        path={ENV}
        label="Variables"
        kind="pairs"
        mono
        rows={1}
        {...lines(ENV, "NAME=value on each line. Everyone can read these, so put secrets in the grant.")}
      />
      {isAcp && <AutoAllow draft={draft} />}
    </>
  );
}
