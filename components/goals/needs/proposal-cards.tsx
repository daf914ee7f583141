"use client";

import { skipToken, useMutation, useQuery } from "@tanstack/react-query";
import { GitPullRequest, GitPullRequestArrow, Snowflake, Timer } from "lucide-react";
import { type ReactNode, useState } from "react";
import { api, client } from "@/components/api/client";
import { PullRequestLink } from "@/components/reviews/pull-request-link";
import { stageOf } from "@/components/reviews/stage";
import { TimeLeft } from "@/components/reviews/time-left";
import { Button, ButtonLink } from "@/components/ui/button";
import { DialogCancel, FormDialog } from "@/components/ui/dialog";
import { Checkbox } from "@/components/ui/field";
import { Form, FormActions, FormError } from "@/components/ui/form";
import { shortCommit } from "@/lib/base/hashes";
import { plural } from "@/lib/base/text";
import type { ProposalView } from "@/lib/proposals/schema";
import { ActButton } from "../act-button";
import { NeedActions, NeedCard } from "../need-card";
import { UnitName } from "../units";

function Size({ proposal: { commit, file_count, files, flags } }: { proposal: ProposalView }): ReactNode {
  const total = (side: "additions" | "deletions"): number => files.reduce((sum, file) => sum + file[side], 0);
  return (
    <span className="flex flex-wrap items-baseline gap-x-2 text-muted text-xs tabular-nums">
      <code>{shortCommit(commit)}</code>
      {plural(file_count, "file")}
      <span className="text-ok">+{total("additions")}</span>
      <span className="text-danger">−{total("deletions")}</span>
      {flags.length > 0 && <span className="font-medium text-attention">{plural(flags.length, "flag")}</span>}
    </span>
  );
}

export function CountdownCard({ proposal, applyAt }: { proposal: ProposalView; applyAt: string }): ReactNode {
  const { id, unit_id, approved_by } = proposal;
  return (
    <NeedCard icon={<Timer />} title="Counting down" subject={<UnitName id={unit_id} />}>
      <div>
        <p>
          Approved by {approved_by}. It lands in{" "}
          <strong className="font-medium">
            <TimeLeft until={applyAt} />
          </strong>{" "}
          unless someone steps in.
        </p>
        <Size proposal={proposal} />
      </div>
      <NeedActions>
        <ButtonLink href={`/reviews/${id}`} variant="primary">
          Review
        </ButtonLink>
        <ActButton permission="proposals.decide" act={() => client.proposals.hold({ id })}>
          Hold
        </ActButton>
      </NeedActions>
    </NeedCard>
  );
}

export function LandingCard({ proposal }: { proposal: ProposalView }): ReactNode {
  const { id, unit_id, waiting_on, pull_request } = proposal;
  if (stageOf(proposal) === "frozen") {
    return (
      <NeedCard icon={<Snowflake />} title="Held up by a freeze" subject={<UnitName id={unit_id} />}>
        <p>{waiting_on}</p>
        <NeedActions>
          <ButtonLink href={`/reviews/${id}`} variant="primary">
            Review
          </ButtonLink>
        </NeedActions>
      </NeedCard>
    );
  }
  return (
    <NeedCard
      icon={<GitPullRequestArrow />}
      title={pull_request ? "Approved, and sent to GitHub" : "Approved, but it cannot land yet"}
      subject={<UnitName id={unit_id} />}
    >
      <p className="whitespace-pre-line">{waiting_on}</p>
      <NeedActions>
        <ActButton variant="primary" permission="proposals.decide" act={() => client.proposals.retry({ id })}>
          {pull_request ? "Check now" : "Retry"}
        </ActButton>
        <PullRequestLink of={proposal} />
        <ButtonLink href={`/reviews/${id}`}>View the change</ButtonLink>
      </NeedActions>
    </NeedCard>
  );
}

type Reviews = { goalId: string; proposals: ProposalView[] };

/** The list is fixed when the dialog opens, so a proposal that arrives meanwhile is never approved unseen. */
function ApproveTogether({ goalId, proposals, onDone }: Reviews & { onDone: () => void }): ReactNode {
  const [listed] = useState(proposals);
  const [chosen, setChosen] = useState(() =>
    listed.filter(({ flags, needs_person }) => flags.length === 0 && !needs_person),
  );
  const approve = useMutation(api.goals.approve.mutationOptions({ onSuccess: onDone, meta: { inline: true } }));
  const choose = (proposal: ProposalView, on: boolean): void =>
    setChosen(listed.filter((one) => (one === proposal ? on : chosen.includes(one))));
  return (
    <Form onSubmit={() => approve.mutate({ id: goalId, proposals: chosen.map(({ id, commit }) => ({ id, commit })) })}>
      {listed.map((proposal) => (
        <Checkbox
          key={proposal.id}
          label={proposal.title}
          hint={
            <>
              <Size proposal={proposal} />
              {proposal.needs_person ?? proposal.flags[0]?.message}
            </>
          }
          checked={chosen.includes(proposal)}
          onChange={(event) => choose(proposal, event.target.checked)}
        />
      ))}
      <FormError error={approve.error} />
      <FormActions>
        <DialogCancel>Go back</DialogCancel>
        <Button type="submit" variant="primary" disabled={chosen.length === 0} pending={approve.isPending}>
          Approve {plural(chosen.length, "commit")}
        </Button>
      </FormActions>
    </Form>
  );
}

export function ReviewsCard({ goalId, proposals }: Reviews): ReactNode {
  const ofTasks = proposals.filter(({ gate }) => gate === "task");
  // The rule is the same for all of a goal's proposals.
  const input = ofTasks[1] ? ({ id: ofTasks[1].id, omit: "files" } as const) : skipToken;
  const refusal = useQuery(api.proposals.get.queryOptions({ input })).data?.approval_refusal;
  const title = proposals.length === 1 ? "Ready for review" : `${proposals.length} proposals are ready for review`;
  return (
    <NeedCard icon={<GitPullRequest />} title={title}>
      <ul className="-m-1 max-h-72 space-y-3 overflow-y-auto p-1 not-last:mb-2">
        {proposals.map((proposal) => (
          <li key={proposal.id} className="flex items-center justify-between gap-4">
            <div className="min-w-0">
              <p className="truncate font-medium">{proposal.title}</p>
              <Size proposal={proposal} />
              {proposal.needs_person && <p className="line-clamp-3 text-muted">{proposal.needs_person}</p>}
            </div>
            <ButtonLink
              href={`/reviews/${proposal.id}`}
              variant={proposals.length === 1 ? "primary" : "secondary"}
              aria-label={`Review: ${proposal.title}`}
            >
              Review
            </ButtonLink>
          </li>
        ))}
      </ul>
      {ofTasks.length > 1 && (
        <NeedActions>
          <FormDialog
            trigger={
              <Button permission="proposals.decide" refusal={refusal}>
                Approve together
              </Button>
            }
            title="Approve together"
            description="These commits join the goal's combined work, which is reviewed again before it reaches the target. If one has changed, none is approved."
          >
            {(close) => <ApproveTogether goalId={goalId} proposals={ofTasks} onDone={close} />}
          </FormDialog>
        </NeedActions>
      )}
    </NeedCard>
  );
}
