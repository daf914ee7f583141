import { createHmac } from "node:crypto";
import { limits } from "@/lib/base/limits";
import { config } from "@/lib/platform/config";
import { guardedFetch, isRequestFailure } from "@/lib/platform/http/guarded-fetch";
import { deriveKey, randomSecret } from "@/lib/platform/secrets";
import type { ReachView } from "./schema";

type Finding = Pick<ReachView, "status" | "cause">;

const LOOPBACK = /^(127(\.\d+){3}|\[::1\]|(.+\.)?localhost)$/;

/** Every server of this instance gives the same answer, and no other can. */
export function answerChallenge(challenge: string): string {
  return createHmac("sha256", deriveKey("identity")).update(`reach ${challenge}`).digest("hex");
}

async function visit(url: string): Promise<Finding> {
  // The operator gave this address, and a private network is a good place for it.
  const get = guardedFetch({
    allowPrivateHost: true,
    timeoutMs: limits.notificationRequestMs,
    maxBytes: limits.requestBytes,
  });
  const challenge = randomSecret();
  const response = await get(`${url}/api/health/instance?challenge=${challenge}`);
  if ((await response.text()) === answerChallenge(challenge)) {
    return { status: LOOPBACK.test(new URL(url).hostname) ? "loopback" : "reachable", cause: null };
  }
  return { status: response.status >= 500 ? "unreachable" : "other_server", cause: `It answered ${response.status}.` };
}

export async function checkReach(url: string | undefined): Promise<ReachView> {
  const known = { url: url ?? null, port: config().port };
  if (!url?.startsWith("https:")) {
    return { ...known, status: url ? "not_https" : "unset", cause: null };
  }
  try {
    return { ...known, ...(await visit(url)) };
  } catch (error) {
    if (!isRequestFailure(error)) {
      throw error;
    }
    return { ...known, status: "unreachable", cause: `The request failed: ${error.message}.` };
  }
}
