"use client";

import { useQuery } from "@tanstack/react-query";
import clsx from "clsx";
import { History } from "lucide-react";
import type { ReactNode } from "react";
import { api } from "@/components/api/client";
import { ForkFromStep } from "@/components/forks/fork-dialogs";
import { titleOf } from "@/components/runs/describe-run";
import { useTrajectory } from "@/components/runs/use-steps";
import { OriginBadges } from "@/components/runs/verdict";
import { Link } from "@/components/ui/link";
import { DecisionBar, Page, PageHeader } from "@/components/ui/page";
import { Query } from "@/components/ui/query";
import { Segmented } from "@/components/ui/segmented";
import { EmptyState } from "@/components/ui/states";
import { Status } from "@/components/ui/status";
import { useUrlChoice } from "@/components/ui/use-url-state";
import { useWide } from "@/components/ui/use-wide";
import type { TrajectoryStep } from "@/lib/goals/exploration/replay-schema";
import type { RunView } from "@/lib/runs/schema";
import { Conversation } from "./conversation";
import { Scrubber } from "./scrubber";
import { StepFiles } from "./step-files";
import { type Playhead, usePlayhead } from "./use-playhead";

const fileViews = [
  { value: "base", label: "Since base" },
  { value: "step", label: "This step" },
  { value: "files", label: "Browse" },
] as const;

const allViews = [{ value: "conversation", label: "Chat" }, ...fileViews] as const;

function Heading({ run }: { run: RunView }): ReactNode {
  return (
    <PageHeader
      back={{ href: `/runs/${run.id}`, label: "Run" }}
      title="Trajectory Replay"
      badges={
        <span className="flex flex-wrap gap-1.5">
          <Status of="run" value={run.status} />
          <OriginBadges of={run} />
        </span>
      }
      description={
        <p className="truncate">
          {run.goal_id ? (
            <Link href={`/goals/${run.goal_id}?unit=${run.unit_id}`} className="link">
              {titleOf(run)}
            </Link>
          ) : (
            titleOf(run)
          )}{" "}
          · {run.agent_id}
        </p>
      }
    />
  );
}

type Position = { run: RunView; steps: TrajectoryStep[]; step: TrajectoryStep; playhead: Playhead };

/** The conversation stands beside the files where both fit, and is otherwise one of the views. */
function Panes({ run, steps, step, playhead }: Position): ReactNode {
  const isWide = useWide("lg");
  const [chosen, choose] = useUrlChoice("view", ["conversation", "base", "step", "files"]);
  const view = isWide && chosen === "conversation" ? "base" : chosen;
  const conversation = <Conversation earlier={steps.slice(0, playhead.at)} step={step} runId={run.id} />;
  if (run.project_id === null) {
    return <div className="max-w-4xl">{conversation}</div>;
  }
  return (
    <div className={clsx(isWide && "grid grid-cols-[minmax(0,2fr)_minmax(0,3fr)] items-start gap-6")}>
      {isWide && conversation}
      <div className="space-y-4">
        <Segmented label="View" options={isWide ? fileViews : allViews} value={view} onChange={choose} />
        {view === "conversation" ? (
          conversation
        ) : (
          <StepFiles projectId={run.project_id} steps={steps} index={playhead.rested} view={view} />
        )}
      </div>
    </div>
  );
}

function Controls({ run, steps, step, playhead }: Position): ReactNode {
  const number = playhead.at + 1;
  return (
    <DecisionBar>
      <Scrubber steps={steps} runId={run.id} playhead={playhead} />
      <p className="text-muted tabular-nums md:w-28 md:text-center">
        Step <span className="font-medium text-fg">{number}</span> of {steps.length}
      </p>
      {run.role === "worker" && run.unit_id && (
        <ForkFromStep
          unitId={run.unit_id}
          stepId={step.id}
          number={number}
          // A run that is at work must not move the step from under the open dialog.
          onOpen={() => playhead.moveTo(playhead.at)}
        />
      )}
    </DecisionBar>
  );
}

export function ReplayPage({ id }: { id: string }): ReactNode {
  const query = useQuery(api.runs.get.queryOptions({ input: { id } }));
  const trajectory = useTrajectory(id);
  const steps = trajectory.data ?? [];
  const playhead = usePlayhead(steps);
  const step = steps[playhead.at];
  const position = query.data && step && { run: query.data, steps, step, playhead };
  const nothing = (
    <EmptyState icon={<History />} title="There is nothing to replay">
      The agent has taken no step. Any that it takes will appear here.
    </EmptyState>
  );
  return (
    <>
      <Page width="full">
        <Query of={query}>
          {(run) => (
            <>
              <Heading run={run} />
              <Query of={trajectory}>{() => (position ? <Panes {...position} /> : nothing)}</Query>
            </>
          )}
        </Query>
      </Page>
      {position && <Controls {...position} />}
    </>
  );
}
