"use client";

import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { api, client } from "@/components/api/client";
import { Callout } from "@/components/ui/callout";
import { readPages } from "@/lib/base/read-pages";
import { plural } from "@/lib/base/text";
import type { WriteView } from "@/lib/tools/mcp/schema";
import { UncertainWrite } from "./uncertain-write";

function findingOn({ settled_by, tool, status, notes }: WriteView): string {
  return `${settled_by} found that ${tool} took ${status === "happened" ? "effect" : "no effect"}. ${notes ?? ""}`.trim();
}

/** A finished run's writes as they stand now. A person's finding can be later than the proof, and never changes it. */
export function RunWrites({ runId }: { runId: string }): ReactNode {
  const { data: writes = [] } = useQuery({
    queryKey: [...api.mcpWrites.list.key(), runId],
    queryFn: () => readPages((page) => client.mcpWrites.list({ ...page, run_id: runId })),
  });
  const made = writes.filter(({ status }) => status === "answered" || status === "happened");
  const findings = writes.filter(({ settled_by }) => settled_by !== null).map(findingOn);
  const tools = [...new Set(made.map(({ tool }) => tool))].join(", ");
  const summary =
    made.length > 0
      ? [`This run made ${plural(made.length, "outside write")} that Reins cannot undo, through ${tools}.`]
      : [];
  const lines = [...summary, ...findings];
  return (
    <div className="mb-6 space-y-3 empty:hidden">
      {writes
        .filter(({ status }) => status === "unknown")
        .map(({ id, tool, input, result }) => (
          <UncertainWrite key={id} id={id} tool={tool} input={input} cause={result ?? ""} />
        ))}
      {lines.length > 0 && <Callout>{lines.join("\n")}</Callout>}
    </div>
  );
}
