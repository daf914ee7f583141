"use client";

import { keepPreviousData, useInfiniteQuery, useQuery } from "@tanstack/react-query";
import { SearchX, ShieldCheck } from "lucide-react";
import type { ReactNode } from "react";
import { api } from "@/components/api/client";
import { describeFailure } from "@/components/api/failure";
import { paged } from "@/components/api/paging";
import { ButtonLink } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { List } from "@/components/ui/list";
import { PagedQuery } from "@/components/ui/query";
import { EmptyState } from "@/components/ui/states";
import { CommitTrace } from "./commit-trace";
import { ProofRow } from "./run-rows";
import type { ProofFilter } from "./use-proof-filter";

const COMMIT = /^[0-9a-f]{7,64}$/i;

function NoProofs({ filter, traceError }: { filter: ProofFilter; traceError: Error | null }): ReactNode {
  if (Object.values(filter).every((value) => value === undefined)) {
    return (
      <EmptyState icon={<ShieldCheck />} title="No proofs yet">
        Each run gets one as it finishes. Start a goal, or a single run.
      </EmptyState>
    );
  }
  return (
    <EmptyState icon={<SearchX />} title="No proof matches" action={<ButtonLink href="/runs">Show all</ButtonLink>}>
      {traceError ? describeFailure(traceError) : "Try fewer words, or fewer filters."}
    </EmptyState>
  );
}

export function ProofList({ filter }: { filter: ProofFilter }): ReactNode {
  const commit = filter.q ?? "";
  const trace = useQuery(api.proposals.trace.queryOptions({ input: { commit }, enabled: COMMIT.test(commit) }));
  const proofs = useInfiniteQuery(
    api.proofs.list.infiniteOptions({ ...paged(filter), placeholderData: keepPreviousData }),
  );
  const unreadable = proofs.data?.pages.flatMap((page) => page.unreadable) ?? [];
  return (
    <>
      {trace.data && <CommitTrace trace={trace.data} />}
      {unreadable.length > 0 && (
        <Callout tone="danger" title={`Too damaged to show: ${unreadable.map((seq) => `#${seq}`).join(", ")}`}>
          Export the chain and run <code>reins verify</code> on it to see what else was changed. Then restore a backup.
        </Callout>
      )}
      <div>
        <PagedQuery
          of={proofs}
          empty={!trace.data && !trace.isLoading && <NoProofs filter={filter} traceError={trace.error} />}
        >
          {(items) => (
            <List label="Proofs">
              {items.map((proof) => (
                <ProofRow key={proof.seq} proof={proof} />
              ))}
            </List>
          )}
        </PagedQuery>
      </div>
    </>
  );
}
