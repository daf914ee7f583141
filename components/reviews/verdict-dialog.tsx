"use client";

import { useMutation, useQueryClient } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { api, client } from "@/components/api/client";
import { PickEffects } from "@/components/compare/pick-effects";
import { Dialog } from "@/components/ui/dialog";
import { Field, Textarea } from "@/components/ui/field";
import { Form, FormFooter } from "@/components/ui/form";
import { shortCommit } from "@/lib/base/hashes";
import { plural } from "@/lib/base/text";
import type { ProposalDetail } from "@/lib/proposals/schema";
import { CommentList } from "./comment-list";
import { targetOf, type Verdict } from "./stage";
import { useDraft } from "./use-draft";
import { useRivalry } from "./use-rivalry";

type Wording = { title: string; effect: string; action: string };

function wordingOf(verdict: Verdict, proposal: ProposalDetail): Wording {
  const commit = shortCommit(proposal.commit);
  const target = targetOf(proposal);
  switch (verdict) {
    case "approve":
      return {
        title: `Approve ${commit}`,
        effect: `Reins merges this commit into ${target} of ${proposal.project_id}, and names you as its approver.`,
        action: `Merge into ${target}`,
      };
    case "requestChanges":
      return {
        title: `Request changes to ${commit}`,
        effect: "The agent goes on from its files, with your notes and line comments.",
        action: "Send to the agent",
      };
    case "reject":
      return {
        title: `Reject ${commit}`,
        effect: proposal.has_agent
          ? "This work is cancelled for good, with all that depends on it. To have it put right, request changes."
          : `Its goal is cancelled, and ${target} stays as it is.`,
        action: `Reject ${commit}`,
      };
  }
}

const rivalEffects: Partial<Record<Verdict, string>> = {
  approve: "This is a fork, so to approve it is to pick it as the winner.",
  reject: "This fork is cancelled for good. The work that it competes with stays as it is.",
};

type VerdictDialogProps = { proposal: ProposalDetail; verdict: Verdict; onClose: () => void };

export function VerdictDialog({ proposal, verdict, onClose }: VerdictDialogProps): ReactNode {
  const queries = useQueryClient();
  const draft = useDraft(proposal.id);
  const { notes, comments } = draft;
  const { title, effect, action } = wordingOf(verdict, proposal);
  const rivalry = useRivalry(proposal);
  const isFeedback = verdict === "requestChanges";
  const send = useMutation({
    mutationFn: () => client.proposals[verdict]({ id: proposal.id, commit: proposal.commit, notes, comments }),
    onSuccess: async () => {
      await queries.invalidateQueries({ queryKey: api.proposals.get.key() });
      draft.clear();
      onClose();
      // What happens next is told at the top of the page.
      window.scrollTo(0, 0);
    },
    meta: { inline: true },
  });
  return (
    <Dialog open onOpenChange={onClose} title={title} description={(rivalry && rivalEffects[verdict]) ?? effect}>
      <Form onSubmit={() => send.mutate()}>
        {verdict === "approve" && rivalry?.contender.can_win && (
          <PickEffects comparison={rivalry.comparison} winner={rivalry.contender} />
        )}
        <Field label="Notes" hint={isFeedback && comments.length === 0 ? "Say what should change." : "Optional."}>
          <Textarea
            value={notes}
            onChange={(event) => draft.setNotes(event.currentTarget.value)}
            onKeyDown={({ key, metaKey, ctrlKey, currentTarget }) => {
              if (key === "Enter" && (metaKey || ctrlKey) && !send.isPending) {
                currentTarget.form?.requestSubmit();
              }
            }}
            required={isFeedback && comments.length === 0}
          />
        </Field>
        {comments.length > 0 && (
          <div className="space-y-2">
            <p className="font-medium">
              {plural(comments.length, "line comment")}
              {!isFeedback && (
                <span className="font-normal text-muted">, for the record. No agent will act on it.</span>
              )}
            </p>
            <CommentList comments={comments} onRemove={(comment) => draft.setComment({ ...comment, body: "" })} />
          </div>
        )}
        <FormFooter
          of={send}
          cancel="Go back"
          variant={verdict === "reject" ? "danger" : "primary"}
          className="max-w-full"
        >
          <span className="truncate">{action}</span>
        </FormFooter>
      </Form>
    </Dialog>
  );
}
