import { request } from "@octokit/request";
import { RequestError } from "@octokit/request-error";
import type { z } from "zod";
import { ReinsError } from "@/lib/base/errors";
import { singleton } from "@/lib/base/singleton";
import { clip, oneLine } from "@/lib/base/text";
import { maskSecrets } from "@/lib/platform/masking";
import { sha256 } from "@/lib/platform/secrets";
import { inTurn } from "@/lib/platform/turns";
import type { GitHub } from "@/lib/projects/github";
import { isRateLimit, pauseAfter, type Reply } from "./rate-limits";

type Answer = Reply & { data: unknown };
type Fields = Record<string, string | number>;

/** Earlier answers by request. Asking whether one still holds costs nothing of the rate limit. */
export type Answers = Map<string, Answer>;

/** The next version drops `merge_commit_sha`. */
const API_VERSION = "2022-11-28";
const NOT_MODIFIED = 304;
const PAGE_SIZE = 100;
const MOST_PAGES = 30;
const REQUEST_MS = 30_000;
const MESSAGE_CHARS = 400;

/** By token, since all the pull requests that use one share its limits. */
const pauses = singleton("github.pauses", () => new Map<string, { until: number; strikes: number }>());

/** Talks to one repository. A failure is a `ReinsError` that says what to do about it. */
export class GitHubClient {
  readonly #account: string;

  constructor(
    readonly github: GitHub,
    readonly signal: AbortSignal = new AbortController().signal,
    private readonly answers: Answers = new Map(),
  ) {
    this.#account = sha256(`${github.api_url} ${github.token}`);
  }

  /** No request leaves before this time. */
  get pausedUntil(): number {
    return pauses.get(this.#account)?.until ?? 0;
  }

  async get<Value>(path: string, schema: z.ZodType<Value>, query: Fields = {}): Promise<Value> {
    return this.#parse(schema, await this.#read(path, query));
  }

  /** Goes by page number, so the token never follows an address that a reply names. */
  async list<Item>(path: string, schema: z.ZodType<Item[]>): Promise<Item[]> {
    const items: Item[] = [];
    for (let page = 1; page <= MOST_PAGES; page += 1) {
      const answer = await this.#read(path, { per_page: PAGE_SIZE, page });
      const found = this.#parse(schema, answer);
      items.push(...found);
      // A full page stays unmodified when another comes to follow it, so its old links prove nothing.
      if (found.length < PAGE_SIZE && !answer.headers.link?.includes('rel="next"')) {
        break;
      }
    }
    return items;
  }

  async write<Value>(method: "POST" | "PATCH", path: string, schema: z.ZodType<Value>, body: Fields): Promise<Value> {
    return this.#parse(schema, await this.#send(method, path, body));
  }

  async #read(path: string, query: Fields): Promise<Answer> {
    const key = JSON.stringify([path, query]);
    const known = this.answers.get(key);
    const answer = await this.#send("GET", path, query, known?.headers.etag);
    if (known && answer.status === NOT_MODIFIED) {
      return known;
    }
    this.answers.set(key, answer);
    return answer;
  }

  /** One request at a time for each token, as GitHub asks. */
  #send(method: string, path: string, fields: Fields, etag?: string): Promise<Answer> {
    const { api_url, repository, token } = this.github;
    return inTurn(`github:${this.#account}`, async () => {
      if (this.pausedUntil > Date.now()) {
        throw this.#rateLimited();
      }
      const answer = await request(`${method} /repos/${repository}${path}`, {
        ...fields,
        baseUrl: api_url,
        headers: {
          authorization: `Bearer ${token}`,
          "user-agent": "reins",
          "x-github-api-version": API_VERSION,
          "if-none-match": etag,
        },
        request: { signal: AbortSignal.any([this.signal, AbortSignal.timeout(REQUEST_MS)]) },
      }).catch(asAnswer);
      this.signal.throwIfAborted();
      this.#notePause(answer);
      if (answer.status >= 400) {
        throw isRateLimit(answer) ? this.#rateLimited() : this.#failure(answer);
      }
      return answer;
    });
  }

  #notePause(answer: Answer): void {
    const strikes = pauses.get(this.#account)?.strikes ?? 0;
    const now = Date.now();
    pauses.set(this.#account, {
      until: now + pauseAfter(answer, strikes, now),
      strikes: isRateLimit(answer) ? strikes + 1 : 0,
    });
  }

  #rateLimited(): ReinsError {
    const time = new Date(this.pausedUntil).toISOString().slice(11, 19);
    return new ReinsError("rate_limited", `GitHub's rate limit for the project's token is reached, until ${time} UTC.`);
  }

  #failure({ status, message = "" }: Answer): ReinsError {
    const { api_url, repository } = this.github;
    const cause = clip(oneLine(maskSecrets(message)), MESSAGE_CHARS);
    if (status >= 500) {
      return new ReinsError("conflict", `GitHub is not answering at ${api_url} (${cause}).`);
    }
    const advice = status === 422 ? "" : ` Check the project's token, and that it may use ${repository}.`;
    return new ReinsError("conflict", `GitHub answered ${status} (${cause}).${advice}`);
  }

  #parse<Value>(schema: z.ZodType<Value>, { data }: Answer): Value {
    const parsed = schema.safeParse(data);
    if (!parsed.success) {
      throw new ReinsError(
        "conflict",
        `${this.github.api_url} did not answer as GitHub's API does. Check the project's github.api_url.`,
      );
    }
    return parsed.data;
  }
}

/** Octokit throws on 304 too, and gives a network failure the status 500. */
function asAnswer(error: unknown): Answer {
  if (!(error instanceof RequestError)) {
    throw error;
  }
  return { status: error.status, headers: error.response?.headers ?? {}, message: error.message, data: null };
}
