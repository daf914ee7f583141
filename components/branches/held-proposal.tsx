"use client";

import { Flag } from "lucide-react";
import type { ReactNode } from "react";
import { client } from "@/components/api/client";
import { checkNames } from "@/components/reviews/evidence";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Confirm } from "@/components/ui/confirm";
import { Row } from "@/components/ui/list";
import { ScriptedBadge, Status } from "@/components/ui/status";
import { shortCommit } from "@/lib/base/hashes";
import { plural } from "@/lib/base/text";
import type { ProposalView } from "@/lib/proposals/schema";

/** The last result of each check, which is the one for the form in which the proposal landed. */
function Results({ proposal: { evidence, flags } }: { proposal: ProposalView }): ReactNode {
  const latest = new Map(evidence.map((check) => [check.kind, check]));
  return (
    <>
      {latest.size === 0 && <Badge tone="unsure">No checks</Badge>}
      {[...latest.values()].map(({ kind, command, exit_code }) => (
        <span key={kind} className="inline-flex items-center gap-1">
          <Status of="check" value={exit_code === 0 ? "pass" : "fail"} reason={command} as="icon" />
          {checkNames[kind]}
        </span>
      ))}
      {flags.length > 0 && (
        <span className="inline-flex items-center gap-1">
          <Flag className="text-attention" />
          {plural(flags.length, "flag")}
        </span>
      )}
    </>
  );
}

function Drop({ proposal: { id, title } }: { proposal: ProposalView }): ReactNode {
  return (
    <Confirm
      trigger={
        <Button size="sm" permission="branches.promote" aria-label={`Drop: ${title}`}>
          Drop
        </Button>
      }
      title="Drop from the candidate?"
      description={`The candidate is rebuilt without "${title}", and keeps the rest. A dropped proposal cannot be put back.`}
      action="Drop from the candidate"
      danger
      onConfirm={() => client.proposals.drop({ id })}
    />
  );
}

export function HeldProposal({ proposal, canDrop }: { proposal: ProposalView; canDrop: boolean }): ReactNode {
  const { id, title, status, file_count, approved_by, landed_commit, scripted } = proposal;
  return (
    <Row
      href={`/reviews/${id}`}
      title={title}
      detail={
        <>
          {landed_commit && <code className="mr-2 text-xs">{shortCommit(landed_commit)}</code>}
          {plural(file_count, "file")}, approved by {approved_by}
        </>
      }
      meta={
        <>
          {scripted && <ScriptedBadge />}
          {status === "reverted" && <Status of="proposal" value="reverted" />}
          <Results proposal={proposal} />
        </>
      }
      actions={canDrop && <Drop proposal={proposal} />}
    />
  );
}
