import { promisify } from "node:util";
import { gunzip } from "node:zlib";
import { ReinsError } from "@/lib/base/errors";
import { formatBytes, limits } from "@/lib/base/limits";
import { LEASE_PREFIX } from "@/lib/runs/remote/lease-token";
import { GIT_PREFIX } from "../addresses";
import { toApiError } from "../errors";
import { readBody } from "../read-body";
import { authorise, type GitRequest, secretIn } from "./authorise";
import { leaseView, receiveCheckpoint } from "./lease";
import { advertiseRefs, sendPack } from "./upload-pack";

const ROUTE = new RegExp(`^${GIT_PREFIX}/([\\w-]+)(?:\\.git)?/(.+)$`);

function readRoute({ method, url, headers }: Request): GitRequest {
  const { pathname, searchParams } = new URL(url);
  const [, projectId, rest] = ROUTE.exec(pathname) ?? [];
  const opening = method === "GET" && rest === "info/refs";
  const service = opening ? searchParams.get("service") : method === "POST" && rest;
  if (!projectId || (service !== "git-upload-pack" && service !== "git-receive-pack")) {
    throw new ReinsError(
      "not_found",
      `Only git's smart protocol is served here. Point git at ${GIT_PREFIX}/PROJECT.git`,
    );
  }
  return { projectId, service, opening, headers };
}

/** Git compresses a request that is over a kilobyte. */
async function readRequest(request: Request): Promise<Buffer> {
  const body = await readBody(request);
  if (request.headers.get("content-encoding") !== "gzip") {
    return body;
  }
  return promisify(gunzip)(body, { maxOutputLength: limits.requestBytes }).catch(() => {
    const most = formatBytes(limits.requestBytes);
    throw new ReinsError("invalid_input", `The request is not gzip of at most ${most}. Fetch fewer refs at once.`);
  });
}

async function serve(request: Request): Promise<Response> {
  const asked = readRoute(request);
  const secret = secretIn(asked.headers);
  const leased = secret.startsWith(LEASE_PREFIX) ? await leaseView(secret, asked.projectId) : null;
  if (leased && asked.service === "git-receive-pack") {
    return receiveCheckpoint(leased, request);
  }
  const view = leased ?? (await authorise(asked));
  return asked.opening
    ? advertiseRefs(view, request.signal)
    : sendPack(view, await readRequest(request), request.signal);
}

/** Git shows its user the body of a refusal only when that is plain text. */
function refuse(cause: unknown): Response {
  const { status, message } = toApiError(cause);
  const response = new Response(`${message}\n`, { status, headers: { "content-type": "text/plain; charset=utf-8" } });
  if (status === 401) {
    response.headers.set("www-authenticate", 'Basic realm="Reins"');
  }
  return response;
}

export async function handleGit(request: Request): Promise<Response> {
  const response = await serve(request).catch(refuse);
  response.headers.set("cache-control", "no-store, no-transform");
  return response;
}
