import { History } from "lucide-react";
import type { ReactNode } from "react";
import { ButtonLink } from "@/components/ui/button";
import { CopyId } from "@/components/ui/copy";
import { RelativeTime } from "@/components/ui/figures";
import { Link } from "@/components/ui/link";
import { PageHeader } from "@/components/ui/page";
import type { ProofView } from "@/lib/proofs/schema";
import type { RunView } from "@/lib/runs/schema";
import { titleOf } from "./describe-run";
import { OriginBadges } from "./verdict";

type RunHeaderProps = { run: RunView; proof?: ProofView | undefined; status: ReactNode; actions: ReactNode };

/** Once there is a proof, it speaks for the run. */
export function RunHeader({ run, proof, status, actions }: RunHeaderProps): ReactNode {
  const shown = proof ?? run;
  return (
    <PageHeader
      back={{ href: "/runs", label: "Run proofs" }}
      title={<span className="line-clamp-2">{titleOf(shown)}</span>}
      badges={
        <span className="flex flex-wrap gap-1.5">
          {status}
          <OriginBadges of={shown} />
        </span>
      }
      description={
        <div className="flex flex-wrap items-center gap-x-4 gap-y-1">
          <Link href={`/agents/${shown.agent_id}`} className="link">
            {shown.agent_id}
          </Link>
          {run.goal_id && (
            <Link href={`/goals/${run.goal_id}?unit=${run.unit_id}`} className="link">
              Open its goal
            </Link>
          )}
          <RelativeTime at={proof?.finished_at ?? run.created_at} />
          <CopyId value={run.id} />
        </div>
      }
      actions={
        <>
          <ButtonLink href={`/runs/${run.id}/replay`}>
            <History />
            Trajectory Replay
          </ButtonLink>
          {actions}
        </>
      }
    />
  );
}
