import { GitMerge } from "lucide-react";
import type { ReactNode } from "react";
import type { Outputs } from "@/components/api/client";
import { CopyId } from "@/components/ui/copy";
import { Fact, Facts } from "@/components/ui/facts";
import { Link } from "@/components/ui/link";
import { SHORT_HASH, shortHash } from "@/lib/base/hashes";

export function CommitTrace({ trace }: { trace: Outputs["proposals"]["trace"] }): ReactNode {
  return (
    <section aria-label="Landed commit" className="space-y-3 rounded-lg border p-4">
      <h2 className="flex items-center gap-2 font-medium">
        <GitMerge className="text-muted" />
        Reins landed
        <CopyId value={trace.commit} length={SHORT_HASH} />
      </h2>
      <Facts>
        <Fact label="Goal">
          <Link href={`/goals/${trace.goal_id}`} className="link">
            {trace.title}
          </Link>
        </Fact>
        <Fact label="Approved by">
          <Link href={`/reviews/${trace.proposal_id}`} className="link">
            {trace.approved_by ?? "Not recorded"}
          </Link>
        </Fact>
        <Fact label="Proofs">
          <div className="flex flex-wrap gap-x-4 gap-y-2">
            {trace.proofs.map(({ run_id, hash }) => (
              <Link key={hash} href={`/runs/${run_id}`} className="link font-mono text-xs">
                {shortHash(hash)}
              </Link>
            ))}
          </div>
        </Fact>
      </Facts>
    </section>
  );
}
