"use client";

import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { api } from "@/components/api/client";
import { visibleName } from "@/components/diffs/visible-text";
import { Checks } from "@/components/reviews/evidence";
import { VerdictBadge } from "@/components/runs/verdict";
import { Link } from "@/components/ui/link";
import { Query } from "@/components/ui/query";
import { Status } from "@/components/ui/status";
import { type Inspected, proposalIdOf, useProposal, useRunId } from "./inspected";
import { Nothing, Part } from "./part";

function OfProposal({ node }: Inspected): ReactNode {
  return (
    <Query of={useProposal(node)}>
      {(proposal) => (
        <>
          <Part title="Required checks">
            {proposal.evidence.length > 0 ? <Checks proposal={proposal} /> : <p>None has run on this commit.</p>}
          </Part>
          {proposal.flags.length > 0 && (
            <Part title="Flags">
              <p className="wrap-anywhere max-h-48 overflow-y-auto whitespace-pre-line">
                {proposal.flags.map(({ message }) => visibleName(message)).join("\n")}
              </p>
            </Part>
          )}
        </>
      )}
    </Query>
  );
}

function Proof({ runId }: { runId: string }): ReactNode {
  const signed = useQuery(api.proofs.get.queryOptions({ input: { id: runId } }));
  return (
    <Query of={signed}>
      {(proof) => (
        <div className="space-y-2">
          <p className="flex items-center justify-between gap-3">
            <VerdictBadge proof={proof} />
            <Link href={`/runs/${runId}`} className="link">
              Open the proof
            </Link>
          </p>
          {proof.checks.length === 0 && <p className="text-muted">Its agent has no acceptance checks.</p>}
          {proof.checks.map(({ id, status, expected }) => (
            <p key={id} className="flex items-start gap-2 *:first:mt-0.5">
              <Status of="check" value={status} as="icon" />
              <span className="wrap-anywhere min-w-0">
                <code className="text-xs">{id}</code> <span className="text-muted">{expected}</span>
              </span>
            </p>
          ))}
        </div>
      )}
    </Query>
  );
}

function OfRun({ runId }: { runId: string }): ReactNode {
  const run = useQuery(api.runs.get.queryOptions({ input: { id: runId } }));
  return (
    <Part title="Run proof">
      <Query of={run}>
        {({ finished_at }) => (finished_at ? <Proof runId={runId} /> : <p>It is signed when the run ends.</p>)}
      </Query>
    </Part>
  );
}

export function Evidence({ goal, node }: Inspected): ReactNode {
  const runId = useRunId(node);
  const hasProposal = proposalIdOf(node) !== null;
  if (!hasProposal && runId === undefined) {
    return <Nothing>Checks and proofs show here once there is work to judge.</Nothing>;
  }
  return (
    <>
      {hasProposal && <OfProposal goal={goal} node={node} />}
      {runId && <OfRun runId={runId} />}
    </>
  );
}
