import type { EventView, Notice } from "@/lib/base/events";
import { READ_AGAIN, subscribe } from "./bus";
import { readEvents } from "./log";

const BATCH = 200;

/**
 * Yields the notices that `wanted` picks, starting with one that says "read again". A slow reader gets only the latest
 * notice about each subject, so it costs bounded memory and never holds up a writer.
 */
export async function* notices(wanted: (notice: Notice) => boolean, signal?: AbortSignal): AsyncGenerator<Notice> {
  const waiting = new Map<string, Notice>([["", READ_AGAIN]]);
  let wake = (): void => {};
  const onAbort = (): void => wake();
  const unsubscribe = subscribe((notice) => {
    if (notice.stream === READ_AGAIN.stream || wanted(notice)) {
      waiting.set(notice.kind === "output" ? `output:${notice.run_id}` : notice.stream, notice);
      wake();
    }
  });
  signal?.addEventListener("abort", onAbort);
  try {
    while (!signal?.aborted) {
      const [next] = waiting;
      if (next) {
        waiting.delete(next[0]);
        yield next[1];
      } else {
        await new Promise<void>((resolve) => {
          wake = resolve;
        });
      }
    }
  } finally {
    unsubscribe();
    signal?.removeEventListener("abort", onAbort);
  }
}

/** Every event of a stream after `afterSeq`, each exactly once and in order, and then each new one. */
export async function* followEvents(stream: string, afterSeq: number, signal?: AbortSignal): AsyncGenerator<EventView> {
  let seen = afterSeq;
  for await (const _ of notices((notice) => notice.kind === "appended" && notice.stream === stream, signal)) {
    let batch: EventView[];
    do {
      batch = await readEvents(stream, seen, BATCH);
      yield* batch;
      seen = batch.at(-1)?.seq ?? seen;
    } while (batch.length === BATCH);
  }
}
