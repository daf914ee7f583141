import type { ReactNode } from "react";
import { Cost, Duration, RelativeTime } from "@/components/ui/figures";
import { Row } from "@/components/ui/list";
import { Status } from "@/components/ui/status";
import { tones } from "@/components/ui/tone";
import type { ProofSummary } from "@/lib/proofs/schema";
import type { RunView } from "@/lib/runs/schema";
import { titleOf, verdictOf } from "./describe-run";
import { OriginBadges } from "./verdict";

type FiguresProps = { of: ProofSummary | RunView; at: string };

function Figures({ of: run, at }: FiguresProps): ReactNode {
  return (
    <>
      <span className="flex gap-1.5 empty:hidden">
        <OriginBadges of={run} />
      </span>
      <span className="md:w-14 md:text-right">
        <Duration ms={run.duration_ms} />
      </span>
      <span className="md:w-22 md:text-right">
        <Cost usd={run.cost_usd} />
      </span>
      <span className="md:w-16 md:text-right">
        <RelativeTime at={at} />
      </span>
    </>
  );
}

export function ProofRow({ proof }: { proof: ProofSummary }): ReactNode {
  const { icon: Icon, tone, label, explanation } = verdictOf(proof);
  return (
    <Row
      href={`/runs/${proof.run_id}`}
      leading={<Icon className={tones[tone].text} />}
      title={titleOf(proof)}
      detail={
        <>
          <span title={explanation} className={tones[tone].text}>
            {label}
          </span>{" "}
          · <code className="text-xs">{proof.agent_id}</code> · <span className="tabular-nums">#{proof.seq}</span>
        </>
      }
      meta={<Figures of={proof} at={proof.finished_at} />}
    />
  );
}

export function OpenRunRow({ run }: { run: RunView }): ReactNode {
  return (
    <Row
      href={`/runs/${run.id}`}
      leading={<Status of="run" value={run.status} as="icon" />}
      title={titleOf(run)}
      detail={
        <>
          <code className="text-xs">{run.agent_id}</code>
          {run.waiting_on && ` · ${run.waiting_on}`}
        </>
      }
      meta={<Figures of={run} at={run.created_at} />}
    />
  );
}
