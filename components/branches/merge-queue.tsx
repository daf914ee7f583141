"use client";

import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { api } from "@/components/api/client";
import { visibleLines } from "@/components/diffs/visible-text";
import { targetOf } from "@/components/reviews/stage";
import { TimeLeft } from "@/components/reviews/time-left";
import { List, Row } from "@/components/ui/list";
import { Section } from "@/components/ui/page";
import { Query } from "@/components/ui/query";
import { Status } from "@/components/ui/status";
import type { QueueEntry } from "@/lib/proposals/schema";

type EntryProps = { entry: QueueEntry; place: number; targetBranch: string };

function Entry({ entry: { state, proposal }, place, targetBranch }: EntryProps): ReactNode {
  const { id, title, branch, apply_at, waiting_on } = proposal;
  return (
    <Row
      href={`/reviews/${id}`}
      leading={<span className="min-w-4 text-center tabular-nums">{place}</span>}
      title={title}
      detail={
        <>
          Into {targetOf({ branch, target_branch: targetBranch })}
          {state === "countdown" && apply_at && (
            <>
              {" "}
              in <TimeLeft until={apply_at} />
            </>
          )}
          {waiting_on && `. ${visibleLines(waiting_on)}`}
        </>
      }
      meta={<Status of="queue" value={state} />}
    />
  );
}

export function MergeQueue({ projectId, targetBranch }: { projectId: string; targetBranch: string }): ReactNode {
  const queue = useQuery(api.branches.queue.queryOptions({ input: { id: projectId } }));
  const description =
    queue.data?.items.length === 0
      ? "Empty. An approved proposal shows here until it lands."
      : "Each branch takes one proposal at a time, in this order.";
  return (
    <Section title="Merge queue" description={description}>
      <Query of={queue}>
        {({ items }) =>
          items.length > 0 && (
            <List label="Merge queue">
              {items.map((entry, index) => (
                <Entry key={entry.proposal.id} entry={entry} place={index + 1} targetBranch={targetBranch} />
              ))}
            </List>
          )
        }
      </Query>
    </Section>
  );
}
