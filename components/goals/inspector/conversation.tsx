"use client";

import { type ReactNode, useState } from "react";
import { useLiveOutput } from "@/components/api/live";
import { Transcript } from "@/components/runs/transcript";
import { useSteps } from "@/components/runs/use-steps";
import { Link } from "@/components/ui/link";
import { Query } from "@/components/ui/query";
import { Segmented } from "@/components/ui/segmented";
import { type Inspected, useRunId } from "./inspected";
import { Nothing } from "./part";

function Steps({ goalId, runId }: { goalId: string; runId: string }): ReactNode {
  const writing = useLiveOutput(goalId).get(runId) || undefined;
  return <Query of={useSteps(runId)}>{(steps) => <Transcript steps={steps} writing={writing} />}</Query>;
}

export function Conversation({ goal, node }: Inspected): ReactNode {
  const { run_ids, agent_id } = node.unit;
  const usual = useRunId(node);
  const [runId = usual, setRunId] = useState<string>();
  if (runId === undefined) {
    return (
      <Nothing>
        {agent_id ? "Its agent has not started yet." : "It has no agent of its own. Select a node under it."}
      </Nothing>
    );
  }
  const runs = run_ids.map((value, index) => ({ value, label: `Run ${index + 1}` }));
  return (
    <div className="space-y-4">
      <div className="flex items-center justify-between gap-3">
        {runs.length > 1 && <Segmented label="Run" options={runs} value={runId} onChange={setRunId} />}
        <Link href={`/runs/${runId}`} className="link shrink-0">
          Open the run
        </Link>
      </div>
      <Steps goalId={goal.id} runId={runId} />
    </div>
  );
}
