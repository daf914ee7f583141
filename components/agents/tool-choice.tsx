"use client";

import type { ReactNode } from "react";
import { Checkbox } from "@/components/ui/field";
import { toolNames } from "@/lib/base/tool-names";
import { editYaml, itemsAt, textAt, type YamlPath } from "./edit-yaml";
import type { Draft } from "./use-draft";

type ToolChoiceProps = { draft: Draft; path: YamlPath; label: string; hint: string };

/** No list means no restriction, and an empty one means no tools. */
export function ToolChoice({ draft, path, label, hint }: ToolChoiceProps): ReactNode {
  const chosen = itemsAt(draft.document, path)?.map((item) => textAt(draft.document, item));

  function choose(tools: readonly string[] | undefined): void {
    draft.write(editYaml(draft.yaml, path, tools));
  }

  return (
    <div className="space-y-2">
      <Checkbox
        label={label}
        hint={hint}
        checked={chosen !== undefined}
        onChange={() => choose(chosen ? undefined : toolNames)}
      />
      {chosen && (
        <fieldset aria-label={label} className="grid grid-cols-2 gap-x-4 pl-6 font-mono sm:grid-cols-3">
          {toolNames.map((tool) => (
            <Checkbox
              key={tool}
              label={tool}
              checked={chosen.includes(tool)}
              onChange={({ target }) =>
                choose(target.checked ? [...chosen, tool] : chosen.filter((one) => one !== tool))
              }
            />
          ))}
        </fieldset>
      )}
    </div>
  );
}
