"use client";

import { useMutation } from "@tanstack/react-query";
import { Check, Pause, RotateCw } from "lucide-react";
import { type MouseEvent, type ReactNode, useEffect, useState } from "react";
import { api } from "@/components/api/client";
import { Button, ButtonLink } from "@/components/ui/button";
import { DecisionBar } from "@/components/ui/page";
import { shortCommit } from "@/lib/base/hashes";
import { plural } from "@/lib/base/text";
import type { ProposalDetail } from "@/lib/proposals/schema";
import { stageOf, targetOf, type Verdict, verdictsOn } from "./stage";
import { TimeLeft } from "./time-left";
import { useDraft } from "./use-draft";
import { VerdictDialog } from "./verdict-dialog";

type Props = { proposal: ProposalDetail };

const SUBJECT = "min-w-0 grow text-muted text-sm max-md:basis-full max-md:text-center";

function Subject({ proposal }: Props): ReactNode {
  const { comments } = useDraft(proposal.id);
  return (
    <p className={SUBJECT}>
      <code className="text-fg text-xs">{shortCommit(proposal.commit)}</code> into{" "}
      <span className="font-medium text-fg">{targetOf(proposal)}</span>
      {proposal.apply_at && (
        <>
          {" "}
          in <TimeLeft until={proposal.apply_at} />
        </>
      )}
      {comments.length > 0 && ` · ${plural(comments.length, "comment")} to send`}
    </p>
  );
}

/** What a stage offers besides a verdict. */
function StageAction({ proposal }: Props): ReactNode {
  const hold = useMutation(api.proposals.hold.mutationOptions());
  const retry = useMutation(api.proposals.retry.mutationOptions());
  const { id } = proposal;
  switch (stageOf(proposal)) {
    case "countdown":
      return (
        <Button permission="proposals.decide" pending={hold.isPending} onClick={() => hold.mutate({ id })}>
          <Pause />
          Hold
        </Button>
      );
    case "held":
      return (
        <Button
          variant="primary"
          permission="proposals.decide"
          pending={retry.isPending}
          onClick={() => retry.mutate({ id })}
        >
          <RotateCw className="max-md:hidden" />
          {proposal.pull_request ? "Check now" : "Retry"}
        </Button>
      );
    case "conflicted":
      return (
        <ButtonLink href={`/conflicts/${proposal.conflict_id}`} variant="primary">
          Choose a way forward
        </ButtonLink>
      );
    default:
      return null;
  }
}

export function Decision({ proposal }: Props): ReactNode {
  const [asking, setAsking] = useState<{ verdict: Verdict; opener: HTMLElement } | null>(null);
  useEffect(() => () => asking?.opener.focus({ preventScroll: true }), [asking]);
  const ask =
    (verdict: Verdict) =>
    (event: MouseEvent<HTMLElement>): void =>
      setAsking({ verdict, opener: event.currentTarget });
  const stage = stageOf(proposal);
  const open = verdictsOn(proposal);
  return (
    <>
      {open.length > 0 && (
        <DecisionBar>
          {open.includes("approve") && proposal.approval_refusal ? (
            <p className={SUBJECT}>{proposal.approval_refusal}</p>
          ) : (
            <Subject proposal={proposal} />
          )}
          <Button permission="proposals.decide" onClick={ask("reject")}>
            Reject
          </Button>
          {open.includes("requestChanges") && (
            <Button
              permission="proposals.decide"
              onClick={ask("requestChanges")}
              // A phone has room for three buttons. After Hold, this one is back.
              className={stage === "countdown" ? "max-md:hidden" : undefined}
            >
              Request changes
            </Button>
          )}
          <StageAction proposal={proposal} />
          {open.includes("approve") && (
            <Button
              variant="primary"
              permission="proposals.decide"
              refusal={proposal.approval_refusal}
              onClick={ask("approve")}
            >
              <Check className="max-md:hidden" />
              {stage === "countdown" ? "Approve now" : "Approve"}
            </Button>
          )}
        </DecisionBar>
      )}
      {/* Outside the bar, so that it can still say what happened when someone else decides first. */}
      {asking && <VerdictDialog proposal={proposal} verdict={asking.verdict} onClose={() => setAsking(null)} />}
    </>
  );
}
