"use client";

import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { allMcpTools } from "@/components/tools/lists";
import { Checkbox } from "@/components/ui/field";
import { isMcpToolName, outsideToolNames, toolNames } from "@/lib/base/tool-names";
import type { ToolView } from "@/lib/tools/mcp/schema";
import { editYaml, itemsAt, textAt, type YamlPath } from "./edit-yaml";
import type { Editable } from "./use-draft";

type ToolChoiceProps = { draft: Editable; path: YamlPath; label: string; hint: string };

type Option = { name: string; label: string; note?: string };
type Group = { title: string; options: Option[] };

const policyNotes = { allow: undefined, ask: "asks", deny: "denied" };

function plain(names: readonly string[]): Option[] {
  return names.map((name) => ({ name, label: name }));
}

/** A name that no server offers any more is still shown, so that it can be taken away. */
function mcpGroups(tools: ToolView[], chosen: string[]): Group[] {
  const servers = [...new Set(tools.map((tool) => tool.server_id))].map((server) => ({
    title: `MCP server ${server}`,
    options: tools
      .filter((tool) => tool.server_id === server)
      .map(({ id, name, policy }) => ({ name: id, label: name, note: policyNotes[policy] })),
  }));
  const gone = [...new Set(chosen)].filter((name) => isMcpToolName(name) && !tools.some(({ id }) => id === name));
  return gone.length > 0 ? [...servers, { title: "No server offers these", options: plain(gone) }] : servers;
}

/** No list means no restriction, and an empty one means no tools. */
export function ToolChoice({ draft, path, label, hint }: ToolChoiceProps): ReactNode {
  const mcpTools = useQuery(allMcpTools).data;
  const listAt = (at: YamlPath): string[] | undefined =>
    itemsAt(draft.document, at)?.map((item) => textAt(draft.document, item));
  const chosen = listAt(path);
  const groups = [
    { title: "Built in", options: plain(toolNames) },
    { title: "Safe Undo", options: plain(outsideToolNames) },
    ...(mcpTools ? mcpGroups(mcpTools, chosen ?? []) : []),
  ];

  function choose(tools: readonly string[] | undefined): void {
    draft.write(editYaml(draft.yaml, path, tools));
  }

  return (
    <div className="space-y-2">
      <Checkbox
        label={label}
        hint={hint}
        checked={chosen !== undefined}
        onChange={() => choose(chosen ? undefined : (listAt(["tools"]) ?? toolNames))}
      />
      {chosen && (
        <fieldset aria-label={label} className="min-w-0 space-y-3 pt-1 pl-6">
          {groups.map(({ title, options }) => (
            <fieldset key={title} className="grid min-w-0 gap-x-4 sm:grid-cols-2">
              <legend className="mb-0.5 text-muted text-xs">{title}</legend>
              {options.map(({ name, label: shown, note }) => (
                <Checkbox
                  key={name}
                  aria-label={name}
                  label={
                    <>
                      <code title={name} className="wrap-anywhere min-w-0">
                        {shown}
                      </code>
                      {note && <span className="shrink-0 text-muted text-xs">{note}</span>}
                    </>
                  }
                  className="min-w-0"
                  checked={chosen.includes(name)}
                  onChange={({ target }) =>
                    choose(target.checked ? [...chosen, name] : chosen.filter((one) => one !== name))
                  }
                />
              ))}
            </fieldset>
          ))}
        </fieldset>
      )}
    </div>
  );
}
