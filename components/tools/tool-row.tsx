"use client";

import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { api } from "@/components/api/client";
import { visibleLines } from "@/components/diffs/visible-text";
import { Badge } from "@/components/ui/badge";
import { Dialog } from "@/components/ui/dialog";
import { Checkbox } from "@/components/ui/field";
import { Row } from "@/components/ui/list";
import { LogView } from "@/components/ui/log-view";
import { Segmented } from "@/components/ui/segmented";
import type { ToolChanges, ToolView } from "@/lib/tools/mcp/schema";

const policies = [
  { value: "allow", label: "Allow" },
  { value: "ask", label: "Ask" },
  { value: "deny", label: "Deny" },
] as const;

function ToolDetails({ tool: { id, name, description, input_schema } }: { tool: ToolView }): ReactNode {
  const trigger = (
    <button type="button" className="block max-w-full truncate font-mono text-sm -outline-offset-2 hover:underline">
      {name}
    </button>
  );
  return (
    <Dialog
      wide
      title={id}
      description="All that an agent is told of this tool, in the server's words."
      trigger={trigger}
    >
      <div className="space-y-3">
        <LogView label="Description" text={visibleLines(description) || "It has no description."} from="start" />
        <LogView label="Input schema" text={visibleLines(JSON.stringify(input_schema, null, 2))} from="start" />
      </div>
    </Dialog>
  );
}

export function ToolRow({ tool }: { tool: ToolView }): ReactNode {
  const { id, fingerprint, description, policy, read_only, read_only_hint, changed } = tool;
  const update = useMutation(api.mcpTools.update.mutationOptions());
  const choose = (choice: Omit<ToolChanges, "id">): void => update.mutate({ id, fingerprint, ...choice });
  return (
    <Row
      title={<ToolDetails tool={tool} />}
      badges={
        <>
          {changed && (
            <Badge
              tone="attention"
              title="Its server changed it, so it is no longer allowed or read-only. Choose again."
            >
              Changed
            </Badge>
          )}
          {read_only_hint && !read_only && (
            <Badge tone="unsure" title="The server says that it only reads. Only your own mark counts.">
              Claims read-only
            </Badge>
          )}
        </>
      }
      detail={<span className="line-clamp-2">{description}</span>}
      meta={
        <>
          <Checkbox
            label="Read-only"
            aria-label={`Read-only: ${id}`}
            checked={read_only}
            onChange={({ target }) => choose({ read_only: target.checked })}
          />
          <Segmented
            label={`Policy of ${id}`}
            options={policies}
            value={policy}
            onChange={(chosen) => choose({ policy: chosen })}
            className="max-md:grow"
          />
        </>
      }
    />
  );
}
