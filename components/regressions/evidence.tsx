"use client";

import { useQuery } from "@tanstack/react-query";
import clsx from "clsx";
import type { ReactNode } from "react";
import { api } from "@/components/api/client";
import { Cost, Duration, RelativeTime } from "@/components/ui/figures";
import { Link } from "@/components/ui/link";
import { LogView } from "@/components/ui/log-view";
import { Query } from "@/components/ui/query";
import { SimulationBadge, Status } from "@/components/ui/status";
import type { JudgedCheck } from "@/lib/proofs/schema";
import type { EvidenceView } from "@/lib/releases/replays/schema";

export function Verdict({ evidence }: { evidence: EvidenceView | null }): ReactNode {
  if (!evidence?.verdict) {
    return <Status of="replay" value={evidence ? "running" : "unplayed"} />;
  }
  return <Status of="check" value={evidence.verdict} reason={evidence.reason} />;
}

/** Why it did not pass, in a line. */
export function shortfallOf({ findings, reason }: EvidenceView): string | null {
  const failure = findings.find(({ status }) => status === "fail");
  return failure ? `Expected: ${failure.expected}. Actual: ${failure.actual.split("\n", 1).join("")}.` : reason;
}

function Finding({ finding }: { finding: JudgedCheck }): ReactNode {
  const [found, ...output] = finding.actual.split("\n");
  return (
    <li className="flex gap-2">
      <span className="mt-0.5">
        <Status of="check" value={finding.status} as="icon" />
      </span>
      <div className="min-w-0 grow space-y-1">
        <p className="wrap-anywhere">{finding.expected}</p>
        <p className={clsx("wrap-anywhere", finding.status === "fail" ? "text-danger" : "text-muted")}>{found}</p>
        {output.length > 0 && <LogView label={`Output of ${finding.id}`} text={output.join("\n")} />}
      </div>
    </li>
  );
}

function RunResult({ id, label }: { id: string; label: string }): ReactNode {
  const run = useQuery(api.runs.get.queryOptions({ input: { id } }));
  return (
    <Query of={run}>
      {({ output, simulation, cost_usd, duration_ms, created_at, changed_files, waiting_on }) => (
        <>
          {waiting_on && <p className="text-muted">{waiting_on}</p>}
          {output && <LogView label={`${label}: output`} text={output} from="start" />}
          <div className="mt-auto flex flex-wrap items-center gap-x-3 gap-y-1 text-muted text-sm">
            {simulation && <SimulationBadge />}
            <Cost usd={cost_usd} />
            <Duration ms={duration_ms} />
            <span className="max-sm:hidden">
              <RelativeTime at={created_at} />
            </span>
            <span className="ml-auto flex gap-4 text-accent *:content-center max-md:*:min-h-11">
              {changed_files && <Link href={`/runs/${id}?tab=changes`}>Changes</Link>}
              <Link href={`/runs/${id}`}>Open run</Link>
            </span>
          </div>
        </>
      )}
    </Query>
  );
}

type PaneProps = { label: string; detail?: string; badge?: ReactNode; children: ReactNode };

export function Pane({ label, detail, badge, children }: PaneProps): ReactNode {
  return (
    <article aria-label={label} className="flex min-w-0 flex-col gap-3 p-3.5">
      <header className="flex min-h-6 items-center justify-between gap-3">
        <h3 className="min-w-0 truncate font-medium">
          {label} <span className="ml-1 font-normal text-muted">{detail}</span>
        </h3>
        {badge}
      </header>
      {children}
    </article>
  );
}

export function Evidence({ evidence, ...pane }: { label: string; detail?: string; evidence: EvidenceView }): ReactNode {
  const { run_id, findings, reason } = evidence;
  return (
    <Pane {...pane} badge={<Verdict evidence={evidence} />}>
      {reason && <p className="wrap-anywhere text-muted">{reason}</p>}
      {findings.length > 0 && (
        <ul aria-label={`${pane.label}: findings`} className="space-y-3">
          {findings.map((finding) => (
            <Finding key={`${finding.id} ${finding.expected}`} finding={finding} />
          ))}
        </ul>
      )}
      {run_id && <RunResult id={run_id} label={pane.label} />}
    </Pane>
  );
}

export function SideBySide({ className, children }: { className?: string; children: ReactNode }): ReactNode {
  return <div className={clsx("grid max-lg:divide-y lg:grid-cols-2 lg:divide-x", className)}>{children}</div>;
}
