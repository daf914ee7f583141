"use client";

import { skipToken, useQuery } from "@tanstack/react-query";
import { OctagonAlert } from "lucide-react";
import type { ReactNode } from "react";
import { api, client } from "@/components/api/client";
import { Disclosure } from "@/components/ui/disclosure";
import { Link } from "@/components/ui/link";
import { LogView } from "@/components/ui/log-view";
import type { GoalView, UnitView } from "@/lib/goals/schema";
import type { RunView } from "@/lib/runs/schema";
import { ActButton } from "../act-button";
import { CancelUnit } from "../cancel-unit";
import { NeedActions, NeedCard } from "../need-card";
import { Prose } from "../prose";
import { hasNoAgent } from "../standing";
import { UnitName } from "../units";
import { ConflictCard, StoppedPromotionCard } from "./landing-cards";
import { RaiseBudget, Replan, Retry } from "./ways-forward";

function Work({ unit: { output, run_ids, proposal_id } }: { unit: UnitView }): ReactNode {
  if (run_ids.length === 0 && !proposal_id && !output) {
    return null;
  }
  return (
    <Disclosure summary="Its work so far">
      {output && <Prose label="Work so far" text={output} />}
      <p className="mb-2 flex gap-4">
        {run_ids.length > 0 && (
          <Link href={`/runs/${run_ids.at(-1)}`} className="link">
            Its last run
          </Link>
        )}
        {proposal_id && (
          <Link href={`/reviews/${proposal_id}`} className="link">
            Its last proposal
          </Link>
        )}
      </p>
    </Disclosure>
  );
}

function ReviewAsItIs({ unit: { id, kind }, run }: { unit: UnitView; run: RunView | undefined }): ReactNode {
  const work = kind === "task" ? run : undefined;
  const hasFiles = kind === "team" || work?.head_commit !== work?.base_commit;
  if (!hasFiles && !work?.output) {
    return null;
  }
  return (
    <ActButton permission="goals.write" act={() => client.units.review({ id })}>
      {hasFiles ? "Review as it is" : "Accept its reply"}
    </ActButton>
  );
}

export function BlockedCard({ goal, unit }: { goal: GoalView; unit: UnitView }): ReactNode {
  const { id, reason, run_ids, proposal_id } = unit;
  const runId = run_ids.at(-1);
  const detail = useQuery(api.units.get.queryOptions({ input: { id } })).data;
  const run = useQuery(api.runs.get.queryOptions({ input: runId ? { id: runId } : skipToken })).data;
  const proposal = useQuery(
    api.proposals.get.queryOptions({ input: proposal_id ? { id: proposal_id } : skipToken }),
  ).data;
  const isSpent = run?.failure === "budget" || run?.failure === "time_limit";
  const feedback = detail?.feedback ?? [];
  if (proposal?.status === "conflicted") {
    return <ConflictCard unit={unit} proposal={proposal} />;
  }
  if (proposal?.status === "checks_failed" && goal.is_promotion && hasNoAgent(goal)) {
    return <StoppedPromotionCard proposal={proposal} />;
  }
  return (
    <NeedCard icon={<OctagonAlert />} title="Blocked" subject={<UnitName id={id} />}>
      <p className="whitespace-pre-line">{reason}</p>
      <div className="empty:hidden">
        <Work unit={{ ...unit, output: run?.output ?? unit.output }} />
        {feedback.length > 0 && (
          <Disclosure summary={`All feedback (${feedback.length})`}>
            <LogView label="All feedback" text={feedback.join("\n\n")} from="start" />
          </Disclosure>
        )}
      </div>
      <NeedActions>
        {isSpent && detail && <RaiseBudget goal={goal} unit={detail} />}
        {!hasNoAgent(goal) && <Retry unit={unit} primary={!isSpent} />}
        <ReviewAsItIs unit={unit} run={run} />
        <Replan goal={goal} unit={unit} />
        <CancelUnit unit={unit} />
      </NeedActions>
    </NeedCard>
  );
}
