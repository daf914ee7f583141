import { APICallError } from "@ai-sdk/provider";
import { z } from "zod";
import { messageOf } from "@/lib/base/errors";
import { oneLine } from "@/lib/base/text";
import { maskedClip } from "@/lib/platform/masking";
import type { ModelFailure } from "./exchange";

/** What went wrong, in the same terms whether it came as an HTTP answer, inside a stream or from the network. */
export type Fault = {
  /** Undefined when the provider named no error of its own. */
  status: number | undefined;
  /** For a person to read. */
  said: string;
  /** Everything that came with it, for the patterns below. */
  body: string;
  headers: Record<string, string>;
};

/** How far a call had come when it failed. */
export type Stage = "asking" | "accepted" | "writing";

type Verdict = { cause: ModelFailure["cause"]; what: string; next: string };

const SHOWN_CHARS = 600;

/** Google says "exceeded your current quota" of a minute's limit too, so only its quota's id or size tells. */
const OUT_OF_CREDIT =
  /insufficient[_ ](quota|balance|credits)|credit balance is too low|API usage limits|"quotaId": ?"\w*PerDay|limit: 0\b/i;

const TOO_LONG =
  /(prompt|input) is too long|context[_ ](length|window|size|limit)|maximum prompt length|input token count|reduce the length of the messages/i;

/** OpenAI answers 429 to a request that alone exceeds a minute's tokens. No wait would let it through. */
const LARGER_THAN_RATE = /request too large/i;

const NEVER_CONNECTED = /ECONNREFUSED|ENOTFOUND|EAI_AGAIN|E(HOST|NET)UNREACH|CONNECT_TIMEOUT|CERT|SSL|bad port/;

/** A gateway gave up waiting, and the model behind it may have gone on. */
const GATEWAY_TIMEOUTS = [504, 524];

const streamError = z.object({
  message: z.string(),
  type: z.string().nullish(),
  code: z.union([z.string(), z.number()]).nullish(),
  statusCode: z.number().optional(),
});

export function faultOf(error: unknown): Fault {
  if (APICallError.isInstance(error)) {
    const headers = error.responseHeaders ?? {};
    if (error.statusCode === undefined || error.statusCode < 300) {
      const { code = "" } = z.object({ code: z.string() }).safeParse(error.cause).data ?? {};
      return { status: undefined, said: messageOf(error.cause ?? error) || code, body: code, headers };
    }
    const body = error.responseBody ?? "";
    return { status: error.statusCode, said: error.data ? error.message : body || error.message, body, headers };
  }
  const sent = error instanceof Error ? undefined : streamError.safeParse(error).data;
  if (!sent) {
    return { status: undefined, said: messageOf(error), body: "", headers: {} };
  }
  return { status: statusInStream(sent), said: sent.message, body: JSON.stringify(sent), headers: {} };
}

function statusInStream({ statusCode, code, type, message }: z.infer<typeof streamError>): number {
  if (/overload|rate[_ ]limit/i.test(`${code} ${type} ${message}`)) {
    return 429;
  }
  const stated = statusCode ?? Number(code);
  if (stated >= 400 && stated < 600) {
    return stated;
  }
  return type === "invalid_request_error" ? 400 : 500;
}

export function toFailure(providerId: string, fault: Fault, stage: Stage): ModelFailure {
  const { cause, what, next } = judge(fault, stage);
  const said = oneLine(maskedClip(fault.said, SHOWN_CHARS)).replace(/[^.?!]$/, "$&.");
  return {
    kind: "failure",
    cause,
    message: oneLine(`Provider "${providerId}" ${what}. ${said} ${next}`),
    retryAfterMs: retryAfterMs(fault),
    mayBeBilled: mayBeBilled(fault, stage),
  };
}

function judge({ status, said, body }: Fault, stage: Stage): Verdict {
  if (status === undefined) {
    return stage === "asking"
      ? { cause: "unavailable", what: "could not be reached", next: "Check base_url, and that the server is up." }
      : { cause: "cut_off", what: "broke off its reply", next: "Try again." };
  }
  const text = `${said} ${body}`;
  if (status === 402 || (status < 500 && OUT_OF_CREDIT.test(text))) {
    const next = "Check the account's plan and billing.";
    return { cause: "misconfigured", what: "has no credit or quota left", next };
  }
  if (status === 413 || (status === 429 ? LARGER_THAN_RATE : TOO_LONG).test(text)) {
    const next = "Shorten the input, lower max_tokens, or use a model that takes more.";
    return { cause: "context_overflow", what: "found the conversation too long", next };
  }
  if ([429, 503, 529].includes(status)) {
    return { cause: "rate_limit", what: "is limiting requests or overloaded", next: "Try again shortly." };
  }
  if (status >= 500 || status === 408) {
    return { cause: "unavailable", what: `failed (${status})`, next: "Try again later." };
  }
  const what = `refused the request (${status})`;
  const next = settingToMend(status, text);
  return next
    ? { cause: "misconfigured", what, next }
    : { cause: "refused", what, next: "Check the agent's llm settings." };
}

function settingToMend(status: number, text: string): string | null {
  if (status < 400 || status === 405) {
    return "Set base_url to the address of the API itself. Reins follows no redirect.";
  }
  // Google answers a wrong key with 400.
  if (status === 401 || status === 403 || text.includes("API_KEY_INVALID")) {
    return "Check the provider's api_key, and that it may use this model.";
  }
  return status === 404 ? "Check the model's name and the provider's base_url." : null;
}

function retryAfterMs({ headers, body }: Fault): number | null {
  const header = headers["retry-after"];
  const stated = [
    Number(headers["retry-after-ms"]),
    Number(header) * 1000,
    Date.parse(header ?? "") - Date.now(),
    Number(/"retryDelay": ?"([\d.]+)s"/.exec(body)?.[1]) * 1000,
  ].find(Number.isFinite);
  return stated === undefined ? null : Math.max(0, Math.ceil(stated));
}

function mayBeBilled({ status, said, body }: Fault, stage: Stage): boolean {
  if (status === undefined) {
    return stage !== "asking" || !NEVER_CONNECTED.test(`${said} ${body}`);
  }
  return stage === "writing" || GATEWAY_TIMEOUTS.includes(status);
}
