import { MutationCache, type Query, QueryClient } from "@tanstack/react-query";
import { toast } from "sonner";
import { describeFailure, isRefusal } from "./failure";

declare module "@tanstack/react-query" {
  interface Register {
    /** `immutable`: the answer is kept, whatever else changes. */
    queryMeta: { immutable?: boolean };
    /** `inline`: the caller shows the failure in place, so no toast does. */
    mutationMeta: { inline?: boolean };
  }
}

const FRESH_MS = 10_000;
const RETRIES = 2;
const REFRESH_GAP_MS = 400;
const REST_FACTOR = 4;
const LONGEST_REST_MS = 4000;

function canChange(query: Pick<Query, "meta">): boolean {
  return !query.meta?.immutable;
}

/** An answer that was slow to come is costly to make, so asking again at once would slow the work that it shows. */
function isRested(query: Query, askedAt: number | undefined): boolean {
  const { fetchStatus, dataUpdatedAt } = query.state;
  const tookMs = dataUpdatedAt - (askedAt ?? dataUpdatedAt);
  return fetchStatus === "idle" && Date.now() - dataUpdatedAt >= Math.min(tookMs * REST_FACTOR, LONGEST_REST_MS);
}

export function createQueryClient(): QueryClient {
  const queries: QueryClient = new QueryClient({
    defaultOptions: {
      queries: {
        staleTime: (query) => (canChange(query) ? FRESH_MS : Number.POSITIVE_INFINITY),
        retry: (failures, error) => failures < RETRIES && !isRefusal(error),
        // The live stream refetches when a tab comes back.
        refetchOnWindowFocus: false,
        networkMode: "always",
      },
      // A decision made offline must fail now, not be sent later when it may no longer be wanted.
      mutations: { networkMode: "always" },
    },
    mutationCache: new MutationCache({
      onError: (error, _input, _context, mutation) => {
        if (!mutation.meta?.inline) {
          toast.error(describeFailure(error));
        }
      },
      // After a failure too: a refusal often means that the page is out of date.
      onSettled: () => void queries.invalidateQueries({ predicate: canChange }),
    }),
  });
  return queries;
}

/**
 * Keeps queries from reading until the function that it answers is called. That function says whether they were still
 * held, in which case none can have missed a change.
 */
export function holdReads(queries: QueryClient): () => boolean {
  let held = true;
  let release = (): void => {};
  const released = new Promise<void>((resolve) => {
    release = resolve;
  });
  const defaults = queries.getDefaultOptions();
  queries.setDefaultOptions({
    ...defaults,
    queries: { ...defaults.queries, persister: (read, context) => released.then(() => read(context)) },
  });
  return () => {
    const wasHeld = held;
    held = false;
    release();
    return wasHeld;
  };
}

/**
 * Answers a function to call whenever the server's data has changed. However often it is called, a query refetches at
 * most once in a gap. One in flight is left to finish and then asked again, since it may have missed the change.
 */
export function createRefresher(queries: QueryClient): () => void {
  const behind = new Set<Query>();
  const askedAt = new WeakMap<Query, number>();
  let resting = false;

  function catchUp(): void {
    resting = behind.size > 0;
    if (!resting) {
      return;
    }
    const idle = new Set([...behind].filter((query) => isRested(query, askedAt.get(query))));
    for (const query of idle) {
      behind.delete(query);
      askedAt.set(query, Date.now());
    }
    void queries.invalidateQueries({ predicate: (query) => idle.has(query) });
    setTimeout(catchUp, REFRESH_GAP_MS);
  }

  return () => {
    for (const query of queries.getQueryCache().findAll({ predicate: canChange })) {
      behind.add(query);
    }
    if (!resting) {
      catchUp();
    }
  };
}
