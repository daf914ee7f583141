"use client";

import { useMutation } from "@tanstack/react-query";
import clsx from "clsx";
import { Bird, Camera, FlaskConical, type LucideIcon, Play, ShieldCheck } from "lucide-react";
import type { ReactNode } from "react";
import { api } from "@/components/api/client";
import { Badge } from "@/components/ui/badge";
import { Button, ButtonLink } from "@/components/ui/button";
import { RelativeTime } from "@/components/ui/figures";
import { plural } from "@/lib/base/text";
import type { ReleaseSummary, ReleaseView, Requirement } from "@/lib/releases/schema";
import { Promote } from "../promote";
import { RequirementLine } from "../requirements";
import { RollBack } from "../roll-back";
import type { Standing } from "../serving";
import { AdjustCanary, StartCanary } from "../set-canary";
import { StartReleaseRun } from "../start-release-run";

export type PipelineState = {
  agent: Standing;
  releases: ReleaseSummary[];
  /** The release that is on its way to getting traffic. */
  next: ReleaseView | undefined;
  canary: ReleaseView | undefined;
  /** Opens a release below the pipeline, on one of its tabs. */
  show(id: string, tab?: string): void;
};

type StageCardProps = {
  icon: LucideIcon;
  title: string;
  release: ReleaseSummary | null | undefined;
  actions?: ReactNode;
  children: ReactNode;
};

function StageCard({ icon: Icon, title, release, actions, children }: StageCardProps): ReactNode {
  const serving = release && release.traffic_percent > 0;
  return (
    <fieldset
      aria-label={title}
      className={clsx(
        "flex size-full min-w-0 flex-col gap-2 rounded-lg border bg-page p-3",
        serving ? "border-accent/60" : "border-line-strong",
      )}
    >
      <div className="flex min-h-5.5 items-center gap-2 font-medium">
        <Icon className="text-muted" />
        <span className="grow truncate">{title}</span>
        {release && (
          <Badge tone={serving ? "active" : "neutral"}>
            {release.name}
            {serving && <span className="xl:hidden">· {release.traffic_percent}%</span>}
          </Badge>
        )}
      </div>
      <div className="grow text-muted text-sm">{children}</div>
      <div className="flex gap-1.5 empty:hidden max-md:*:grow">{actions}</div>
    </fieldset>
  );
}

function requirementOf(release: ReleaseView | undefined, ...ids: Requirement["id"][]): Requirement | undefined {
  const gate = release?.gates.canary ?? release?.gates.promote;
  return gate?.requirements.find(({ id }) => ids.includes(id));
}

function Snapshot({ agent, releases, next, show }: PipelineState): ReactNode {
  const snapshot = useMutation(api.agents.snapshot.mutationOptions({ onSuccess: ({ id }) => show(id) }));
  const saved = releases.find(({ revision, stage }) => revision === agent.revision && stage !== "retired");
  const take = (
    <Button
      size="sm"
      variant="primary"
      permission="releases.manage"
      pending={snapshot.isPending}
      onClick={() => snapshot.mutate({ id: agent.id })}
    >
      Take snapshot
    </Button>
  );
  const edit = (
    <ButtonLink size="sm" href={`/agents/${agent.id}`}>
      Edit definition
    </ButtonLink>
  );
  const fate = saved?.stage === "rolled_back" ? ", which was rolled back" : "";
  return (
    <StageCard icon={Camera} title="Snapshot" release={next} actions={saved ? edit : take}>
      {saved ? `The saved definition is ${saved.name}${fate}.` : "The saved definition is in no release yet."}
    </StageCard>
  );
}

function Simulate({ next, show }: PipelineState): ReactNode {
  const needed = requirementOf(next, "simulation");
  const start = next && (
    <StartReleaseRun release={next} kind="simulate" primary={!needed?.met} onStart={() => show(next.id, "runs")} />
  );
  return (
    <StageCard icon={FlaskConical} title="Simulate" release={next} actions={start}>
      {needed ? <RequirementLine {...needed} /> : "The next snapshot is tried here, with no outside effect."}
    </StageCard>
  );
}

function Candidate({ next, show }: PipelineState): ReactNode {
  const needed = requirementOf(next, "candidate_run", "real_runs");
  const due = next?.stage !== "snapshot" && !needed?.met;
  const start = next && (
    <StartReleaseRun release={next} kind="candidateRun" primary={due} onStart={() => show(next.id, "runs")} />
  );
  return (
    <StageCard icon={Play} title="Candidate runs" release={next} actions={start}>
      {needed ? <RequirementLine {...needed} /> : "Then it has real runs, which you start by hand."}
    </StageCard>
  );
}

function Readiness({ release, gate }: { release: ReleaseView; gate: keyof ReleaseView["gates"] }): ReactNode {
  const unmet = release.gates[gate]?.requirements.filter(({ met }) => !met).length ?? 0;
  const text = unmet > 0 ? `has ${plural(unmet, "requirement")} to meet` : "is ready";
  return <RequirementLine met={unmet === 0} text={`${release.name} ${text}`} />;
}

function LiveCanary({ canary }: { canary: ReleaseView }): ReactNode {
  const actions = (
    <>
      <AdjustCanary release={canary} />
      <Promote release={canary} />
      <RollBack size="sm" agentId={canary.agent_id} channel="canary" />
    </>
  );
  return (
    <StageCard icon={Bird} title="Canary" release={canary} actions={actions}>
      <p className="text-fg">{canary.evidence?.verdict.headline}</p>
      <p>{plural(canary.evidence?.samples ?? 0, "sample")} so far</p>
      {canary.auto_promote && <p>Promotes automatically</p>}
    </StageCard>
  );
}

function Canary({ agent, next, canary }: PipelineState): ReactNode {
  if (canary) {
    return <LiveCanary canary={canary} />;
  }
  const idle = agent.stable
    ? "Then it gets a share of new work, and is compared with stable."
    : "A first release skips the canary, having no stable to compare with.";
  const waiting = !agent.canary && next?.gates.canary ? next : undefined;
  return (
    <StageCard icon={Bird} title="Canary" release={null} actions={waiting && <StartCanary release={waiting} />}>
      {waiting ? <Readiness release={waiting} gate="canary" /> : idle}
    </StageCard>
  );
}

function Stable({ agent: { id, stable }, next }: PipelineState): ReactNode {
  if (!stable) {
    return (
      <StageCard icon={ShieldCheck} title="Stable" release={null} actions={next && <Promote release={next} />}>
        {next ? <Readiness release={next} gate="promote" /> : "Until there is one, the saved definition serves."}
      </StageCard>
    );
  }
  const rollBack = <RollBack size="sm" agentId={id} channel="stable" />;
  return (
    <StageCard icon={ShieldCheck} title="Stable" release={stable} actions={rollBack}>
      Promoted {stable.promoted_at && <RelativeTime at={stable.promoted_at} />},{" "}
      {stable.judgement ? "on a person's judgement" : "on evidence"}.
    </StageCard>
  );
}

/** In order, each with the width of its node in the graph. */
export const stages = [
  { id: "snapshot", Stage: Snapshot, width: 168 },
  { id: "simulate", Stage: Simulate, width: 168 },
  { id: "candidate", Stage: Candidate, width: 196 },
  { id: "canary", Stage: Canary, width: 256 },
  { id: "stable", Stage: Stable, width: 168 },
];
