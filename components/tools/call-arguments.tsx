import type { ReactNode } from "react";
import { visibleLines, visibleName } from "@/components/diffs/visible-text";
import { LogView } from "@/components/ui/log-view";

function indented(input: string): string {
  try {
    return JSON.stringify(JSON.parse(input), null, 2);
  } catch {
    return input;
  }
}

/** What a person decides on. It stays JSON, so that no value can pose as another argument. */
export function CallArguments({ tool, input }: { tool: string; input: string }): ReactNode {
  return (
    <div className="space-y-1.5">
      <code className="wrap-anywhere block font-medium text-sm">{visibleName(tool)}</code>
      <LogView label="Arguments" text={visibleLines(indented(input))} from="start" />
    </div>
  );
}
