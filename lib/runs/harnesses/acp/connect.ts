import type { Readable, Writable } from "node:stream";
import { setImmediate as nextTask } from "node:timers/promises";
import { type ClientApp, type ClientContext, ndJsonStream, RequestError } from "@agentclientprotocol/sdk";
import { messageOf } from "@/lib/base/errors";
import { limits } from "@/lib/base/limits";
import { clip } from "@/lib/base/text";
import { isOutage } from "@/lib/platform/db/outage";
import type { CommandResult } from "@/lib/platform/process/command";
import { runCommand } from "@/lib/platform/process/run-command";
import { RunFailure } from "../../failures";
import type { Program } from "../outside/program";

/** How long an agent has to store its session and leave, once its input is closed. */
const FAREWELL_MS = 2000;
const SHOWN_ERROR_CHARS = 2000;
const AUTH_REQUIRED = -32_000;

/** Starts the agent and lets `talk` speak to it. However this ends, every process of the agent's has ended before. */
export async function withAgent(
  { command }: Program,
  app: ClientApp,
  signal: AbortSignal,
  talk: (agent: ClientContext) => Promise<void>,
): Promise<void> {
  let fault: Promise<unknown> = Promise.resolve(null);
  const ended = await runCommand({
    ...command,
    signal,
    attach({ stdin, stdout, kill }) {
      const stream = ndJsonStream(sink(stdin), source(stdout), { maxMessageBytes: limits.agentMessageBytes });
      const dismiss = (): void => {
        // With no sandbox, what an agent leaves behind can be traced only while it lives.
        if (command.unconfined) {
          kill();
          return;
        }
        stdin.end();
        setTimeout(kill, FAREWELL_MS).unref();
      };
      const talking = app.connectWith(stream, talk).finally(dismiss);
      fault = talking.then(
        () => null,
        (error: unknown) => error,
      );
    },
  });
  const error = await fault;
  if (error) {
    throw error instanceof RunFailure || isOutage(error) ? error : explain(error, ended);
  }
}

function explain(error: unknown, { exitCode, output }: CommandResult): RunFailure {
  const details = error instanceof RequestError && error.data ? ` ${JSON.stringify(error.data)}` : "";
  const isSignedOut = error instanceof RequestError && error.code === AUTH_REQUIRED;
  const advice = isSignedOut ? " An admin can grant it credentials." : "";
  const cause =
    error instanceof RequestError
      ? `The agent answered with an error: ${error.message}${details}.${advice}`
      : `The agent ended before its work did, with exit code ${exitCode ?? "unknown"}: ${messageOf(error)}`;
  return new RunFailure(
    isSignedOut ? "misconfigured" : "harness",
    [cause, output]
      .map((text) => clip(text, SHOWN_ERROR_CHARS))
      .join("\n")
      .trim(),
  );
}

function sink(stdin: Writable): WritableStream<Uint8Array> {
  return new WritableStream({ write: (bytes) => new Promise((resolve) => stdin.write(bytes, () => resolve())) });
}

/** The SDK reads all that it can get and handles one message a task, so the agent is held to that pace. */
function source(stdout: Readable): ReadableStream<Uint8Array> {
  const chunks: AsyncIterator<string> = stdout[Symbol.asyncIterator]();
  return new ReadableStream({
    async pull(controller) {
      const { done, value } = await chunks.next();
      if (done) {
        return controller.close();
      }
      controller.enqueue(Buffer.from(value));
      for (const _line of value.matchAll(/\n/g)) {
        await nextTask();
      }
    },
    cancel() {
      stdout.destroy();
    },
  });
}
