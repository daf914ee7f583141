"use client";

import { UserRound } from "lucide-react";
import type { ReactNode } from "react";
import { PersonSelect } from "@/components/access/person-select";
import { client } from "@/components/api/client";
import { Button } from "@/components/ui/button";
import { Confirm } from "@/components/ui/confirm";
import { textIn } from "@/components/ui/form-data";
import type { ProposalDetail } from "@/lib/proposals/schema";
import { undecided } from "@/lib/proposals/states";

export function Assignee({ proposal: { id, status, assignee } }: { proposal: ProposalDetail }): ReactNode {
  const name = assignee?.name ?? "Any reviewer";
  if (!undecided.includes(status)) {
    return name;
  }
  return (
    <Confirm
      trigger={
        <Button size="sm" permission="reviews.assign" aria-label={`Assign: ${name}`} className="max-w-full">
          <span className="truncate">{name}</span>
          <UserRound className="text-muted" />
        </Button>
      }
      title="Assign this review"
      description="They are asked about this change and its revisions. Any reviewer can still decide."
      action="Assign"
      onConfirm={(data) => client.proposals.assign({ id, user_id: textIn(data, "user_id") ?? null })}
    >
      <PersonSelect label="Reviewer" permission="proposals.decide" initial={assignee?.id} nobody="Any reviewer" />
    </Confirm>
  );
}
