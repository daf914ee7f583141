"use client";

import { useMutation, useQuery } from "@tanstack/react-query";
import { useRouter } from "next/navigation";
import { lazy, type ReactNode, Suspense } from "react";
import { api } from "@/components/api/client";
import { RunWrites } from "@/components/tools/run-writes";
import { Button } from "@/components/ui/button";
import { Query } from "@/components/ui/query";
import { Loading } from "@/components/ui/states";
import { type Tab, Tabs } from "@/components/ui/tabs";
import type { RunView } from "@/lib/runs/schema";
import { ProofOverview } from "./proof-overview";
import { RunHeader } from "./run-header";
import { Transcript } from "./transcript";
import { useSteps } from "./use-steps";
import { VerdictBadge } from "./verdict";

const DiffViewer = lazy(async () => ({ default: (await import("@/components/diffs/diff-viewer")).DiffViewer }));

function ContinueRun({ id }: { id: string }): ReactNode {
  const router = useRouter();
  const next = useMutation(api.runs.continue.mutationOptions({ onSuccess: (run) => router.push(`/runs/${run.id}`) }));
  return (
    <Button
      variant="primary"
      permission="runs.write"
      title="Go on from the last checkpoint in a new run, under the agent's current limits"
      pending={next.isPending || next.isSuccess}
      onClick={() => next.mutate({ id })}
    >
      Continue
    </Button>
  );
}

function changesTab({ changed_files, project_id, base_commit, head_commit }: RunView): Tab[] {
  if (!changed_files || !project_id || !base_commit || !head_commit) {
    return [];
  }
  const content = (
    <Suspense fallback={<Loading />}>
      <DiffViewer projectId={project_id} from={base_commit} to={head_commit} />
    </Suspense>
  );
  return [{ value: "changes", label: "Changes", content }];
}

export function FinishedRun({ run }: { run: RunView }): ReactNode {
  const proof = useQuery(api.proofs.get.queryOptions({ input: { id: run.id } }));
  const steps = useSteps(run.id);
  const wasStoppedAlone = proof.data?.goal_id === null && run.output === null;
  const transcript = (
    <div className="max-w-4xl">
      <Query of={steps}>{(all) => <Transcript steps={all} />}</Query>
    </div>
  );
  return (
    <>
      <RunHeader
        run={run}
        proof={proof.data}
        status={proof.data && <VerdictBadge proof={proof.data} />}
        actions={wasStoppedAlone && <ContinueRun id={run.id} />}
      />
      <RunWrites runId={run.id} />
      <Tabs
        label="Run"
        tabs={[
          {
            value: "proof",
            label: "Proof",
            content: <Query of={proof}>{(one) => <ProofOverview proof={one} />}</Query>,
          },
          { value: "transcript", label: "Transcript", content: transcript },
          ...changesTab(run),
        ]}
      />
    </>
  );
}
