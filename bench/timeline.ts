import assert from "node:assert/strict";
import { MINUTE_MS } from "@/lib/base/time-units";
import type { TestServer } from "@/lib/testing/server";

export type Timeline = ReadableStreamDefaultReader<string>;

/** A stream of the API, as text. */
export async function streamOf({ url, token }: TestServer, route: string): Promise<Timeline> {
  const options = { headers: { authorization: `Bearer ${token}` }, signal: AbortSignal.timeout(10 * MINUTE_MS) };
  const { body } = await fetch(`${url}/api/v1${route}`, options);
  assert(body);
  return body.pipeThrough(new TextDecoderStream()).getReader();
}

/** A goal's timeline as its page gets it. */
export function timelineOf(server: TestServer, goalId: string): Promise<Timeline> {
  return streamOf(server, `/goals/${goalId}/stream`);
}

export async function readUntil(timeline: Timeline, wanted: string): Promise<void> {
  let text = "";
  while (!text.includes(wanted)) {
    const { done, value } = await timeline.read();
    assert(!done, `The timeline ended without ${wanted}.`);
    text += value;
  }
}
