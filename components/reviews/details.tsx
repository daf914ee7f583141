import Link from "next/link";
import type { ReactNode } from "react";
import { SHORT_HASH } from "@/components/diffs/describe-file";
import { CopyId } from "@/components/ui/copy";
import { Fact, Facts } from "@/components/ui/facts";
import { Status } from "@/components/ui/status";
import type { ProposalDetail } from "@/lib/proposals/schema";

const LINK = "link inline-flex min-h-6 items-center";

function Revisions({ proposal: { id, revisions } }: { proposal: ProposalDetail }): ReactNode {
  return (
    <nav aria-label="Revisions" className="-mx-2 mt-4 border-t pt-3">
      {revisions.map((revision, index) => (
        <Link
          key={revision.id}
          href={`/reviews/${revision.id}`}
          aria-current={revision.id === id ? "page" : undefined}
          className="flex h-11 items-center gap-2 rounded-md px-2 hover:bg-hover aria-[current]:bg-hover md:h-8"
        >
          <Status of="proposal" value={revision.status} as="icon" />
          <span className="grow">Revision {index + 1}</span>
          <code className="text-muted text-xs">{revision.commit.slice(0, SHORT_HASH)}</code>
        </Link>
      ))}
    </nav>
  );
}

export function Details({ proposal }: { proposal: ProposalDetail }): ReactNode {
  const { id, run_ids } = proposal;
  return (
    <aside aria-label="Details" className="min-w-0">
      <Facts>
        <Fact label="Goal">
          <Link href={`/goals/${proposal.goal_id}`} className={LINK}>
            Open the goal
          </Link>
        </Fact>
        <Fact label={run_ids.length > 1 ? "Proofs" : "Proof"}>
          <div className="flex max-h-32 flex-wrap gap-x-3 overflow-y-auto">
            {run_ids.map((run, index) => (
              <Link key={run} href={`/runs/${run}`} prefetch={false} className={LINK}>
                {run_ids.length > 1 ? `Run ${index + 1}` : "Open the run"}
              </Link>
            ))}
          </div>
        </Fact>
        <Fact label="Project">{proposal.project_id}</Fact>
        <Fact label="Gate">{proposal.gate === "task" ? "Task gate" : "Workspace gate"}</Fact>
        <Fact label="Base">
          <CopyId value={proposal.base_commit} length={SHORT_HASH} />
        </Fact>
        <Fact label="Patch">
          <a href={`/api/v1/proposals/${id}/diff`} download={`${id}.diff`} className={LINK}>
            Download
          </a>
        </Fact>
      </Facts>
      {proposal.revisions.length > 1 && <Revisions proposal={proposal} />}
    </aside>
  );
}
