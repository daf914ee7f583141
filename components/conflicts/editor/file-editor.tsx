"use client";

import dynamic from "next/dynamic";
import { type ReactNode, useMemo } from "react";
import { visibleName } from "@/components/diffs/visible-text";
import { Button } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { Confirm } from "@/components/ui/confirm";
import { Segmented } from "@/components/ui/segmented";
import { Loading } from "@/components/ui/states";
import type { ConflictFile } from "@/lib/proposals/conflicts/schema";
import { firstMarkerLine, fromStored, toEditor, toStored } from "./hunks";
import type { Choice, Settlement } from "./settlements";

const ThreeWayEditor = dynamic(() => import("./three-way-editor"), { ssr: false, loading: () => <Loading /> });

const NOT_EDITABLE = "It is binary, very large, a link or a submodule, or holds a secret, so it cannot be edited here.";

const choices: Record<Choice, { label: string; effect?: string }> = {
  edit: { label: "Edit" },
  branch: { label: "Branch's", effect: "The branch's file is kept whole, with none of the proposal's edits to it." },
  proposal: {
    label: "Proposal's",
    effect: "The proposal's file is kept whole, with none of the branch's edits to it.",
  },
  delete: { label: "Delete", effect: "The result has no file at this path." },
};

function describeShape({ base, branch, proposal }: ConflictFile): string {
  if (branch.exists && proposal.exists) {
    return base.exists ? "Both sides changed it." : "Both sides added it.";
  }
  if (!branch.exists && !proposal.exists) {
    return "Both sides moved it away, to different places.";
  }
  const [keeper, other] = branch.exists ? ["branch", "proposal"] : ["proposal", "branch"];
  return base.exists
    ? `The ${keeper} changed or moved it, and the ${other} deleted it.`
    : `The ${keeper} put it here, and the ${other} has no file at this path.`;
}

function choicesFor({ merged, branch, proposal }: ConflictFile): { value: Choice; label: string }[] {
  const offered: [Choice, boolean][] = [
    ["edit", merged !== null],
    ["branch", branch.exists],
    ["proposal", proposal.exists],
    ["delete", true],
  ];
  return offered.filter(([, isOffered]) => isOffered).map(([value]) => ({ value, label: choices[value].label }));
}

function Effect({ choice }: { choice: Choice | "" }): ReactNode {
  return choice === "" ? (
    <Callout tone="attention">Choose what becomes of this file.</Callout>
  ) : (
    <Callout tone="ok">{choices[choice].effect}</Callout>
  );
}

type FileEditorProps = {
  file: ConflictFile;
  settlement: Settlement | undefined;
  onChange: (settlement: Settlement | undefined) => void;
};

export function FileEditor({ file, settlement, onChange }: FileEditorProps): ReactNode {
  const texts = useMemo(() => toEditor(file), [file]);
  // Where git left no marker, its text is just one side's, which must not pass for a person's choice.
  const isMarked = useMemo(() => firstMarkerLine(texts.merged, texts) !== null, [texts]);
  const choice = settlement?.choice ?? (isMarked ? "edit" : "");
  const text = settlement?.content === undefined ? texts.merged : fromStored(settlement.content, texts);

  function edit(next: string): void {
    const hasMarkers = firstMarkerLine(next, texts) !== null;
    onChange({ path: file.path, choice: "edit", content: toStored(next, texts), hasMarkers });
  }

  function choose(next: Choice | ""): void {
    if (next === "edit") {
      edit(text);
    } else if (next !== "") {
      onChange({ path: file.path, hasMarkers: false, ...settlement, choice: next });
    }
  }

  const effect = choice !== "edit" && <Effect choice={choice} />;
  const hasText = texts.branch !== null || texts.proposal !== null;
  return (
    <div className="space-y-3">
      <div className="flex flex-wrap items-center gap-x-3 gap-y-2">
        <div className="min-w-0 grow basis-48">
          <h2 className="wrap-anywhere font-medium font-mono">{visibleName(file.path)}</h2>
          <p className="text-muted">
            {describeShape(file)} {!file.editable && NOT_EDITABLE}{" "}
            {texts.crlf && "Its lines end in CRLF, which is kept."}
          </p>
        </div>
        {text !== texts.merged && (
          <Confirm
            trigger={<Button variant="ghost">Start over</Button>}
            title="Start this file over?"
            description="Your edits to it are thrown away."
            action="Throw them away"
            danger
            onConfirm={async () => onChange(undefined)}
          />
        )}
        <span aria-hidden className="text-muted max-md:hidden">
          File to keep
        </span>
        <Segmented
          label="File to keep"
          options={choicesFor(file)}
          value={choice}
          onChange={choose}
          className="max-md:w-full"
        />
      </div>
      {hasText ? (
        <ThreeWayEditor texts={texts} text={text} onChange={edit}>
          {effect}
        </ThreeWayEditor>
      ) : (
        effect
      )}
    </div>
  );
}
