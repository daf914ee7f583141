"use client";

import clsx from "clsx";
import dynamic from "next/dynamic";
import type { ReactNode } from "react";
import { useRefusal } from "@/components/api/actor";
import { Callout } from "@/components/ui/callout";
import { Segmented } from "@/components/ui/segmented";
import { useUrlChoice } from "@/components/ui/use-url-state";
import { useWide } from "@/components/ui/use-wide";
import { readDefinition } from "@/lib/agents/read-definition";
import { describeFinding, type Finding } from "@/lib/base/read-document";
import { DefinitionForm } from "./definition-form";
import type { Draft } from "./use-draft";

const CodeEditor = dynamic(() => import("@/components/ui/code-editor"), { ssr: false });

const SHOWN_FINDINGS = 3;

const views = [
  { value: "form", label: "Form" },
  { value: "yaml", label: "YAML" },
] as const;

export function describeFindings(findings: Finding[]): string {
  return findings.slice(0, SHOWN_FINDINGS).map(describeFinding).join("\n");
}

/** The form with its YAML beside it. Where there is room for only one, a switch chooses. */
export function DefinitionEditor({ draft }: { draft: Draft }): ReactNode {
  const [view, setView] = useUrlChoice("view", ["form", "yaml"]);
  const showsYaml = useWide("lg") || view === "yaml";
  const readOnly = useRefusal("agents.write") !== undefined;
  const { errors, warnings } = draft.reading;
  const isBlank = draft.base === null && !draft.changed;
  return (
    <div className="grid grid-cols-1 items-start gap-x-10 gap-y-5 lg:grid-cols-2">
      <Segmented label="Editor" options={views} value={view} onChange={setView} className="lg:hidden" />
      <div className={clsx(view !== "form" && "max-lg:hidden")}>
        <DefinitionForm draft={draft} readOnly={readOnly} />
      </div>
      <div
        className={clsx(
          "flex flex-col gap-2 lg:sticky lg:top-6 lg:h-[calc(100dvh-17rem)] lg:min-h-96",
          view !== "yaml" && "max-lg:hidden",
        )}
      >
        <div className="min-h-48 grow overflow-hidden rounded-lg border bg-subtle font-mono text-lg outline-accent -outline-offset-1 focus-within:outline-2 md:text-xs">
          {showsYaml && (
            <CodeEditor
              label="YAML"
              read={readDefinition}
              value={draft.yaml}
              onChange={draft.write}
              readOnly={readOnly}
            />
          )}
        </div>
        {errors.length > 0 && !isBlank && <Callout tone="danger">{describeFindings(errors)}</Callout>}
        {warnings.length > 0 && <Callout>{describeFindings(warnings)}</Callout>}
      </div>
    </div>
  );
}
