"use client";

import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { api, client } from "@/components/api/client";
import { useLiveOutput } from "@/components/api/live";
import { QuestionCard } from "@/components/goals/question-card";
import { Button } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { Confirm } from "@/components/ui/confirm";
import { Query } from "@/components/ui/query";
import { Status } from "@/components/ui/status";
import type { RunView } from "@/lib/runs/schema";
import { FiguresSoFar } from "./figures";
import { RunHeader } from "./run-header";
import { Transcript } from "./transcript";
import { useSteps } from "./use-steps";

function CancelRun({ run }: { run: RunView }): ReactNode {
  return (
    <Confirm
      trigger={<Button permission="runs.write">Cancel</Button>}
      title="Cancel this run?"
      description={`It stops now and gets its proof. ${run.goal_id ? "Its task then waits for a person." : "You can continue it later."}`}
      action="Cancel the run"
      danger
      onConfirm={() => client.runs.cancel({ id: run.id })}
    />
  );
}

export function LiveRun({ run }: { run: RunView }): ReactNode {
  const steps = useSteps(run.id);
  const output = useLiveOutput(run.goal_id ?? run.id).get(run.id) ?? "";
  const questions = useQuery(api.questions.list.queryOptions({ input: { run_id: run.id, status: "open" } })).data;
  return (
    <>
      <RunHeader run={run} status={<Status of="run" value={run.status} />} actions={<CancelRun run={run} />} />
      <div className="max-w-4xl space-y-6">
        {questions?.items.map((question) => (
          <QuestionCard key={question.id} question={question} />
        ))}
        {run.waiting_on && questions?.items.length === 0 && <Callout>{run.waiting_on}</Callout>}
        <FiguresSoFar run={run} />
        <Query of={steps}>
          {(all) => <Transcript steps={all} writing={run.status === "running" ? output : undefined} />}
        </Query>
      </div>
    </>
  );
}
