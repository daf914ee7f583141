"use client";

import type { InfiniteData, UseInfiniteQueryResult, UseQueryResult } from "@tanstack/react-query";
import { CircleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { describeFailure, isRefusal } from "@/components/api/failure";
import { Button } from "./button";
import { EmptyState, Loading } from "./states";

type QueryProps<Data> = {
  of: Pick<UseQueryResult<Data, unknown>, "data" | "error" | "isFetching"> & { refetch: () => unknown };
  children: (data: Data) => ReactNode;
};

/** Shows a query's loading and error states. What was loaded stays through an outage, but not through a refusal. */
export function Query<Data>({ of: query, children }: QueryProps<Data>): ReactNode {
  if (query.data !== undefined && !isRefusal(query.error)) {
    return children(query.data);
  }
  if (!query.error) {
    return <Loading />;
  }
  const retry = (
    <Button pending={query.isFetching} onClick={() => query.refetch()}>
      Try again
    </Button>
  );
  return (
    <div role="alert">
      <EmptyState icon={<CircleAlert />} title="This could not be loaded" action={retry}>
        {describeFailure(query.error)}
      </EmptyState>
    </div>
  );
}

type PagedQueryProps<Item> = {
  of: UseInfiniteQueryResult<InfiniteData<{ items: Item[] }>, unknown>;
  empty: ReactNode;
  children: (items: Item[]) => ReactNode;
};

/** The same for a list made with `paged`, with its empty state and a way to the next page. */
export function PagedQuery<Item>({ of: query, empty, children }: PagedQueryProps<Item>): ReactNode {
  return (
    <Query of={query}>
      {({ pages }) => {
        const items = pages.flatMap((page) => page.items);
        return (
          <>
            {items.length === 0 ? empty : children(items)}
            {query.hasNextPage && (
              <div className="mt-4 text-center">
                <Button pending={query.isFetchingNextPage} onClick={() => query.fetchNextPage()}>
                  Show more
                </Button>
              </div>
            )}
          </>
        );
      }}
    </Query>
  );
}
