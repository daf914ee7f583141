"use client";

import { useQueryClient } from "@tanstack/react-query";
import {
  createContext,
  type Dispatch,
  type ReactNode,
  type SetStateAction,
  use,
  useEffect,
  useState,
  useSyncExternalStore,
} from "react";
import type { Notice } from "@/lib/base/events";
import { client } from "./client";
import { createRefresher, holdReads } from "./query-client";
import { stayConnected } from "./stay-connected";

type Output = ReadonlyMap<string, string>;

const NO_OUTPUT: Output = new Map();

/** A page does not wait longer for its stream, which a proxy may hold back, and which a hidden tab never opens. */
const LONGEST_HOLD_MS = 500;

const OutputContext = createContext(NO_OUTPUT);
const ConnectedContext = createContext(true);
const FollowContext = createContext<Dispatch<SetStateAction<string[]>> | null>(null);

function watchVisibility(onChange: () => void): () => void {
  document.addEventListener("visibilitychange", onChange);
  return () => document.removeEventListener("visibilitychange", onChange);
}

/**
 * Holds the tab's one stream. A hidden tab lets go of it, because a browser allows only six connections to a host.
 * Whatever was read before a stream opened must be read again, so a page's first reads wait for its first notice.
 */
export function LiveProvider({ children }: { children: ReactNode }): ReactNode {
  const queries = useQueryClient();
  const [refresh] = useState(() => createRefresher(queries));
  const [releaseReads] = useState(() => holdReads(queries));
  const [followed, setFollowed] = useState<string[]>([]);
  const [output, setOutput] = useState(NO_OUTPUT);
  const [connected, setConnected] = useState(true);
  const hidden = useSyncExternalStore(
    watchVisibility,
    () => document.hidden,
    () => true,
  );
  const stream = followed.at(-1);

  useEffect(() => {
    const timer = setTimeout(releaseReads, LONGEST_HOLD_MS);
    return () => clearTimeout(timer);
  }, [releaseReads]);

  useEffect(() => {
    if (hidden) {
      return;
    }
    const controller = new AbortController();
    const { signal } = controller;
    void stayConnected<Notice>({
      signal,
      open: () => client.live.watch({ stream }, { signal }),
      onItem: (notice) => {
        setConnected(true);
        if (notice.kind === "output") {
          setOutput((texts) => new Map(texts).set(notice.run_id, notice.text));
        } else if (!releaseReads()) {
          refresh();
        }
      },
      onDrop: () => {
        setConnected(false);
        setOutput(NO_OUTPUT);
      },
    });
    return () => {
      controller.abort();
      setOutput(NO_OUTPUT);
    };
  }, [hidden, stream, refresh, releaseReads]);

  return (
    <FollowContext value={setFollowed}>
      <ConnectedContext value={connected}>
        <OutputContext value={output}>{children}</OutputContext>
      </ConnectedContext>
    </FollowContext>
  );
}

/** A page follows one goal or run at a time. Changing it opens a new stream, so a page does well to ask at once. */
export function useFollowing(stream: string): void {
  const setFollowed = use(FollowContext);
  useEffect(() => {
    setFollowed?.((streams) => [...streams, stream]);
    return () => setFollowed?.((streams) => streams.toSpliced(streams.indexOf(stream), 1));
  }, [setFollowed, stream]);
}

/** What the runs of one goal or run are writing now, by run id. */
export function useLiveOutput(stream: string): Output {
  useFollowing(stream);
  return use(OutputContext);
}

export function useConnected(): boolean {
  return use(ConnectedContext);
}
