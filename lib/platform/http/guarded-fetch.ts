import { isIP } from "node:net";
import { buildConnector, Client, type Dispatcher } from "undici";
import { messageOf } from "@/lib/base/errors";
import { formatBytes } from "@/lib/base/limits";
import { isPublicAddress, lookUpPublic, privateHostError } from "./public-address";

/** `timeoutMs` covers a whole exchange, and `maxBytes` the body of one answer. */
export type Guard = { allowPrivateHost: boolean; timeoutMs: number; maxBytes: number };

export type Fetch = (url: string | URL, init?: RequestInit) => Promise<Response>;

const BODILESS_STATUSES = [204, 205, 304];

/** Its message is a clause with no full stop. While `sent` is false, no byte of the request has left this process. */
class RequestFailure extends Error {
  override readonly name = "RequestFailure";

  constructor(
    message: string,
    readonly sent: boolean,
  ) {
    super(message);
  }
}

export function isRequestFailure(error: unknown): error is RequestFailure {
  return error instanceof Error && error.name === "RequestFailure";
}

/** Whether a server did nothing with a request. A 408 is a time-out, and can come from a proxy that had passed it on. */
export function isRefusal(status: number): boolean {
  return status >= 400 && status < 500 && status !== 408;
}

/**
 * A `fetch` for addresses that users supply. It follows no redirect, uses no proxy, asks for no compression and never
 * sends twice. Each request has a connection of its own, so none is lost on one that the server has just closed.
 * Read or cancel the body. It fails with a `RequestFailure`, or with the reason of the caller's own signal.
 */
export function guardedFetch(guard: Guard): Fetch {
  return async (url, { signal, ...init } = {}) => {
    const request = new Request(url, init);
    const { origin, pathname, search } = new URL(request.url);
    const body = request.body && Buffer.from(await request.arrayBuffer());
    signal?.throwIfAborted();

    let sent = false;
    const connect = connector(guard, () => {
      sent = true;
    });
    const client = new Client(origin, { connect, pipelining: 0, headersTimeout: 0, bodyTimeout: 0 });
    const abort = (): void => void client.destroy();
    const expire = (): void =>
      void client.destroy(new Error(`no whole answer came within ${guard.timeoutMs / 1000} s`));
    const timer = setTimeout(expire, guard.timeoutMs).unref();
    signal?.addEventListener("abort", abort);

    const release = (): void => {
      clearTimeout(timer);
      signal?.removeEventListener("abort", abort);
      abort();
    };
    const fail = (error: unknown): never => {
      release();
      signal?.throwIfAborted();
      throw new RequestFailure(messageOf(error instanceof AggregateError ? error.errors[0] : error), sent);
    };
    return client
      .request({ method: methodOf(request), path: pathname + search, headers: [...request.headers].flat(), body })
      .then((answer) => toResponse(answer, guard, { release, fail }))
      .catch(fail);
  };
}

function methodOf({ method }: Request): Dispatcher.HttpMethod {
  const known = (["GET", "HEAD", "POST", "PUT", "PATCH", "DELETE"] as const).find((one) => one === method);
  if (!known) {
    throw new Error(`The method ${method} is not supported.`);
  }
  return known;
}

function connector({ allowPrivateHost }: Guard, onConnect: () => void): buildConnector.connector {
  const lookup = allowPrivateHost ? undefined : lookUpPublic;
  // Over HTTP/2, undici sends a request again when the server says that it has refused it.
  const connect = buildConnector({ allowH2: false, autoSelectFamily: true, lookup });
  return (options, done) => {
    const { hostname } = options;
    // Node looks up only names.
    if (!allowPrivateHost && isIP(hostname) !== 0 && !isPublicAddress(hostname)) {
      queueMicrotask(() => done(privateHostError(hostname), null));
      return;
    }
    connect(options, (...result) => {
      if (result[0] === null) {
        onConnect();
      }
      done(...result);
    });
  };
}

type Ending = { release(): void; fail(error: unknown): never };

function toResponse(answer: Dispatcher.ResponseData, { maxBytes }: Guard, { release, fail }: Ending): Response {
  const headers = Object.entries(answer.headers).flatMap(([name, values = []]) =>
    [values].flat().map((value): [string, string] => [name, value]),
  );
  const head = { status: answer.statusCode, headers };
  // The iterator hears of an error only once it is read from.
  answer.body.on("error", () => {});
  if (BODILESS_STATUSES.includes(head.status)) {
    release();
    return new Response(null, head);
  }
  const chunks: AsyncIterator<Uint8Array> = answer.body[Symbol.asyncIterator]();
  let size = 0;
  const body = new ReadableStream<Uint8Array>({
    async pull(controller) {
      const chunk = await chunks.next().catch(fail);
      if (chunk.done) {
        release();
        controller.close();
        return;
      }
      size += chunk.value.length;
      if (size > maxBytes) {
        fail(new Error(`the answer is over the limit of ${formatBytes(maxBytes)}`));
      }
      controller.enqueue(chunk.value);
    },
    cancel: release,
  });
  return new Response(body, head);
}
