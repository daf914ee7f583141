"use client";

import type { ReactNode } from "react";
import { Backtest } from "@/components/backtests/backtest";
import { ReleaseChecks } from "@/components/regressions/release-checks";
import { Callout } from "@/components/ui/callout";
import { Tabs } from "@/components/ui/tabs";
import type { ReleaseGate, ReleaseView } from "@/lib/releases/schema";
import { Evidence } from "./evidence/evidence";
import { Promote } from "./promote";
import { ReleaseDiff } from "./release-diff";
import { ReleaseRuns } from "./release-runs";
import { Requirements } from "./requirements";

function GateCard({ title, gate, action }: { title: string; gate: ReleaseGate; action?: ReactNode }): ReactNode {
  return (
    <div className="grow basis-72 space-y-2 rounded-lg border p-3.5">
      <div className="flex min-h-7 items-center justify-between gap-3">
        <h3 className="font-medium">{title}</h3>
        {action}
      </div>
      <Requirements label={title} gate={gate} />
    </div>
  );
}

export function ReleaseDetail({ release }: { release: ReleaseView }): ReactNode {
  const { id, agent_id, gates, evidence, judgement } = release;
  const subject = { agentId: agent_id, releaseId: id };
  // The pipeline holds every step but this one, which skips the canary.
  const skipCanary = gates.canary && <Promote release={release} />;
  return (
    <div className="space-y-6">
      {judgement && <Callout title="Promoted on a person's judgement">{judgement}</Callout>}
      {evidence && <Evidence evidence={evidence} />}
      {gates.promote && (
        <div className="flex flex-wrap gap-4">
          {gates.canary && <GateCard title="To become the canary" gate={gates.canary} />}
          <GateCard title="To become stable" gate={gates.promote} action={skipCanary} />
        </div>
      )}
      <Tabs
        label="Release"
        tabs={[
          { value: "definition", label: "Definition", content: <ReleaseDiff release={release} /> },
          { value: "runs", label: "Runs", content: <ReleaseRuns release={release} /> },
          { value: "checks", label: "Checks", content: <ReleaseChecks {...subject} /> },
          { value: "backtest", label: "Backtest", content: <Backtest {...subject} /> },
        ]}
      />
    </div>
  );
}
