import clsx from "clsx";
import { Download, ReceiptText, Target } from "lucide-react";
import type { ReactNode } from "react";
import { CopyId } from "@/components/ui/copy";
import { Fact, Facts } from "@/components/ui/facts";
import { Link } from "@/components/ui/link";
import { Status } from "@/components/ui/status";
import { SHORT_COMMIT, shortCommit } from "@/lib/base/hashes";
import type { ProposalDetail } from "@/lib/proposals/schema";
import { undecided } from "@/lib/proposals/states";
import { Assignee } from "./assignee";
import { TryLocally } from "./try-locally";

const LINKS = "-mx-2 mt-3 border-t pt-2";
const LINK =
  "flex h-11 items-center gap-2 rounded-md px-2 -outline-offset-2 hover:bg-hover aria-[current]:bg-hover md:h-7";

function Revisions({ proposal: { id, revisions } }: { proposal: ProposalDetail }): ReactNode {
  return (
    <nav aria-label="Revisions" className={LINKS}>
      {revisions.map((revision, index) => (
        <Link
          key={revision.id}
          href={`/reviews/${revision.id}`}
          aria-current={revision.id === id ? "page" : undefined}
          className={LINK}
        >
          <Status of="proposal" value={revision.status} as="icon" />
          <span className="grow">Revision {index + 1}</span>
          <code className="text-muted text-xs">{shortCommit(revision.commit)}</code>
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
        <Fact label="Project">{proposal.project_id}</Fact>
        <Fact label="Gate">{proposal.gate === "task" ? "Task gate" : "Workspace gate"}</Fact>
        {(proposal.assignee || undecided.includes(proposal.status)) && (
          <Fact label="Assignee">
            <Assignee proposal={proposal} />
          </Fact>
        )}
        <Fact label="Base">
          <CopyId value={proposal.base_commit} length={SHORT_COMMIT} />
        </Fact>
      </Facts>
      <nav aria-label="Related" className={clsx(LINKS, "flex max-h-48 flex-wrap overflow-y-auto *:grow md:*:w-full")}>
        <Link href={`/goals/${proposal.goal_id}`} className={LINK}>
          <Target className="text-muted" />
          Goal
        </Link>
        <a href={`/api/v1/proposals/${id}/diff`} download={`${id}.diff`} className={LINK}>
          <Download className="text-muted" />
          Patch
        </a>
        <TryLocally proposal={proposal} className={LINK} />
        {run_ids.map((run, index) => (
          <Link key={run} href={`/runs/${run}`} className={LINK}>
            <ReceiptText className="text-muted" />
            {run_ids.length > 1 ? `Proof of run ${index + 1}` : "Run proof"}
          </Link>
        ))}
      </nav>
      {proposal.revisions.length > 1 && <Revisions proposal={proposal} />}
    </aside>
  );
}
