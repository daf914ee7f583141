import { type IncomingMessage, request as requestHttp } from "node:http";
import { request as requestHttps } from "node:https";
import { text } from "node:stream/consumers";
import { createORPCClient } from "@orpc/client";
import type { RouterClient } from "@orpc/server";
import { z } from "zod";
import { CLI_AGENT, REST_PREFIX } from "@/lib/api/addresses";
import type { Router } from "@/lib/api/router";
import { spellDuration } from "@/lib/base/durations";
import { type ErrorCode, errorStatus, ReinsError } from "@/lib/base/errors";
import { limits } from "@/lib/base/limits";
import manifest from "@/package.json";
import { apiToken, serverUrl } from "./connection";
import { Unreachable } from "./exit-codes";
import type { Operation } from "./operation-table";
import { readLines } from "./read-lines";
import { isRow, type Row } from "./table";

export type Client = RouterClient<Router>;

/** The values of an event stream, for as long as it is read. */
export type Events = AsyncGenerator<unknown>;

const refusal = z.object({ code: z.string(), message: z.string() });

function isErrorCode(code: string): code is ErrorCode {
  return Object.hasOwn(errorStatus, code);
}

function errorFrom(body: unknown): Error | undefined {
  const { data } = refusal.safeParse(body);
  return data && (isErrorCode(data.code) ? new ReinsError(data.code, data.message) : new Error(data.message));
}

function unreachable(cause: unknown): Unreachable {
  // With several addresses to try, Node's error has a code and no message.
  const why = cause instanceof Error ? cause.message || ("code" in cause && cause.code) : cause;
  return new Unreachable(`Reins at ${serverUrl()} cannot be reached (${why}). Check REINS_URL, or run: reins start`);
}

function segment(name: string, value: unknown): string {
  if (typeof value !== "string" || /^\.{0,2}$/.test(value)) {
    throw new ReinsError("invalid_input", `${name}: "${value}" names nothing. Give it as a list shows it.`);
  }
  return encodeURIComponent(value);
}

function queryOf(fields: Row): string {
  const pairs = Object.entries(fields).flatMap(([name, value]) =>
    Array.isArray(value) ? value.map((item) => [`${name}[]`, String(item)]) : [[name, String(value)]],
  );
  return pairs.length > 0 ? `?${new URLSearchParams(pairs)}` : "";
}

/** Node's own client, since fetch gives up after five minutes, and testing a project's set-up can take longer. */
function send({ method, path, parameters }: Operation, input: Row): Promise<IncomingMessage> {
  const given = Object.entries(input).filter(([name, value]) => value !== undefined && !parameters.includes(name));
  const fields = Object.fromEntries(given);
  const route = path.replace(/\{(\w+)\}/g, (_, name: string) => segment(name, input[name]));
  const isRead = method === "GET";
  const url = serverUrl() + REST_PREFIX + route + (isRead ? queryOf(fields) : "");
  const body = isRead ? "" : JSON.stringify(fields);
  const timeout = isRead ? limits.cliSilenceMs : limits.cliWriteMs;
  const headers = {
    authorization: `Bearer ${apiToken()}`,
    "user-agent": `${CLI_AGENT}/${manifest.version}`,
    "content-type": "application/json",
    "content-length": Buffer.byteLength(body),
  };
  return new Promise((resolve, reject) => {
    const request = (url.startsWith("https:") ? requestHttps : requestHttp)(url, { method, headers, timeout }, resolve);
    request.on("timeout", () => request.destroy(new Error(`it said nothing for ${spellDuration(timeout)}`)));
    request.on("error", (cause) => reject(unreachable(cause)));
    request.end(body);
  });
}

async function* eventsIn(response: IncomingMessage): Events {
  let name = "";
  try {
    for await (const line of readLines(response)) {
      if (line.startsWith("event: ")) {
        name = line.slice("event: ".length);
      } else if (line.startsWith("data: ") && name === "message") {
        yield JSON.parse(line.slice("data: ".length));
      }
    }
  } catch (cause) {
    throw unreachable(cause);
  } finally {
    response.destroy();
  }
  // No stream of Reins's has an end of its own.
  throw unreachable("the stream was cut");
}

function notReins({ statusCode, headers }: IncomingMessage): Unreachable {
  const lead = headers.location ? `, which leads to ${headers.location}` : "";
  return new Unreachable(`${serverUrl()} answered ${statusCode}${lead}, and not as Reins does. Check REINS_URL.`);
}

/** Resolves to the answer's JSON, to `Events` for a stream, or to a Node stream of the bytes for a download. */
export async function perform(operation: Operation, input: Row): Promise<unknown> {
  const response = await send(operation, input);
  const { statusCode = 0, headers } = response;
  const type = headers["content-type"] ?? "";
  const isOk = statusCode >= 200 && statusCode < 300;
  if (isOk && type.startsWith("text/event-stream")) {
    return eventsIn(response);
  }
  if (isOk && headers["content-disposition"]) {
    return response;
  }
  if (!type.startsWith("application/json")) {
    response.destroy();
    throw notReins(response);
  }
  const json = await text(response).catch((cause: unknown) => Promise.reject(unreachable(cause)));
  const body: unknown = JSON.parse(json);
  if (!isOk) {
    throw errorFrom(body) ?? notReins(response);
  }
  return body;
}

export function findOperation(operations: Operation[], id: string): Operation {
  const operation = operations.find((one) => one.id === id);
  if (!operation) {
    throw new Error(`This build of reins has no operation ${id}.`);
  }
  return operation;
}

/** The router's own types, over REST. */
export function createClient(operations: Operation[]): Client {
  return createORPCClient({
    call: (path, input) => perform(findOperation(operations, path.join(".")), isRow(input) ? input : {}),
  });
}
