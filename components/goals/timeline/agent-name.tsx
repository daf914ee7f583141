"use client";

import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { client } from "@/components/api/client";
import { Link } from "@/components/ui/link";
import type { RunView } from "@/lib/runs/schema";

type Speaker = Pick<RunView, "agent_id" | "role" | "unit_id">;

export function useSpeaker(runId: string): Speaker | undefined {
  async function read(): Promise<Speaker> {
    const { agent_id, role, unit_id } = await client.runs.get({ id: runId });
    return { agent_id, role, unit_id };
  }
  return useQuery({ queryKey: ["speaker", runId], queryFn: read, meta: { immutable: true } }).data;
}

/** The agent of a run, as a link to that run. */
export function AgentName({ runId }: { runId: string }): ReactNode {
  return (
    <Link href={`/runs/${runId}`} title="Open the run" className="font-medium text-fg hover:underline">
      {useSpeaker(runId)?.agent_id ?? "An agent"}
    </Link>
  );
}
