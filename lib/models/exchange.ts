import type { Message, ReplyPart, Usage } from "./messages";
import type { Provider } from "./provider";

export type ModelRequest = {
  provider: Provider;
  model: string;
  system: string;
  messages: readonly Message[];
  tools: readonly { name: string; description: string; inputSchema: Record<string, unknown> }[];
  maxTokens: number;
  temperature?: number | undefined;
  signal: AbortSignal;
  onText?: ((textSoFar: string) => void) | undefined;
};

export type ModelReply = {
  kind: "reply";
  parts: ReplyPart[];
  finish: "complete" | "length" | "filtered";
  /** Null when the provider did not say. */
  usage: Usage | null;
};

export type ModelFailure = {
  kind: "failure";
  /** `refused` is about this request. `misconfigured` would meet any other too, until a person mends a setting. */
  cause: "rate_limit" | "context_overflow" | "unavailable" | "cut_off" | "refused" | "misconfigured";
  message: string;
  retryAfterMs: number | null;
  /** False only when the provider is known to have done no work. */
  mayBeBilled: boolean;
};

export type ModelResult = ModelReply | ModelFailure;
