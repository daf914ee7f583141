import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import { text } from "node:stream/consumers";
import { z } from "zod";
import { hostRepository, type MergeMethod } from "./hosted-repository";
import type { Annotation, CheckRun, Comment, Issue, Pull, Review, Status } from "./records";
import { type Answer, paged, refusal, send } from "./wire";

export type SeenCall = { method: string; path: string; status: number; at: number };

/** Takes the place of the usual answer, which `usual` makes, with all its effects. */
export type Interceptor = (call: string, usual: () => Answer) => Answer | Promise<Answer>;

type NewReview = Partial<Review> & { comments?: string[] };
type Route = [call: RegExp, answer: (found: string, url: URL, body: Record<string, string>) => Answer];

const NAME = "example/app";
const API = `/api/v3/repos/${NAME}`;
const NOT_FOUND = refusal(404, "Not Found");

/** An Enterprise Server with one repository, on loopback. */
export class GitHubServer {
  readonly repository = hostRepository();
  readonly token = `token-${randomBytes(16).toString("hex")}`;
  readonly pulls: Pull[] = [];
  readonly calls: SeenCall[] = [];
  intercept: Interceptor = (_call, usual) => usual();
  url = "";

  readonly #reviews: (Review & { pull: number })[] = [];
  readonly #comments: (Comment & { pull: number })[] = [];
  readonly #runs: { run: CheckRun; annotations: Annotation[] }[] = [];
  readonly #statuses: { commit: string; status: Status }[] = [];
  readonly #issues: Issue[] = [];
  readonly #server = createServer((request, response) => this.#receive(request, response));
  #lastId = 0;

  static async start(): Promise<GitHubServer> {
    const github = new GitHubServer();
    await once(github.#server.listen(0, "127.0.0.1"), "listening");
    github.url = `http://127.0.0.1:${z.object({ port: z.number() }).parse(github.#server.address()).port}`;
    return github;
  }

  async stop(): Promise<void> {
    this.#server.closeAllConnections();
    await once(this.#server.close(), "close");
  }

  /** What a project needs, to deliver here. */
  get project(): { repository: string; github: { api_url: string; token: string }; settings: object } {
    return {
      repository: `${this.url}/${NAME}.git`,
      github: { api_url: `${this.url}/api/v3`, token: this.token },
      settings: { delivery: "pull_request" },
    };
  }

  /** As it is now: an open pull request follows its branch. */
  pull(number: number): Pull {
    const pull = z.custom<Pull>(Boolean).parse(this.pulls[number - 1]);
    if (pull.state === "open") {
      pull.head.sha = this.repository.tip(pull.head.ref);
      pull.mergeable = this.repository.isMergeable(pull.head.sha);
      this.repository.bare.git("update-ref", `refs/pull/${number}/head`, pull.head.sha);
    }
    return pull;
  }

  merge(number: number, method: MergeMethod): string {
    const pull = this.pull(number);
    const merge_commit_sha = this.repository.merge(pull.head.sha, method);
    Object.assign(pull, { state: "closed", merged: true, mergeable: null, merge_commit_sha });
    return merge_commit_sha;
  }

  review(pull: number, { comments = [], ...given }: NewReview): Review {
    const author = { user: { login: "member", type: "User" }, author_association: "MEMBER" } as const;
    const review = { pull, id: ++this.#lastId, state: "COMMENTED", body: "", ...author, ...given };
    this.#reviews.push(review);
    const { user, author_association } = review;
    for (const body of comments) {
      const place = {
        pull,
        pull_request_review_id: review.id,
        path: "a.txt",
        line: 1,
        original_line: 1,
        side: "RIGHT",
      } as const;
      this.#comments.push({ ...place, id: ++this.#lastId, body, user, author_association });
    }
    return review;
  }

  check(commit: string, name: string, conclusion: CheckRun["conclusion"], annotations: Annotation[] = []): void {
    const id = ++this.#lastId;
    const annotations_url = `${this.url}${API}/check-runs/${id}/annotations`;
    const output = { title: null, summary: null, text: null, annotations_count: annotations.length, annotations_url };
    const status = conclusion ? "completed" : "in_progress";
    const html_url = `${this.url}/${NAME}/runs/${id}`;
    this.#runs.push({ run: { id, head_sha: commit, name, status, conclusion, html_url, output }, annotations });
  }

  status(commit: string, context: string, state: string, description: string): void {
    this.#statuses.push({ commit, status: { context, state, description, target_url: null } });
  }

  /** Returns its URL. */
  issue(title: string, body: string | null): string {
    const number = 1000 + this.#issues.length;
    const html_url = `${this.url}/${NAME}/issues/${number}`;
    this.#issues.push({ number, html_url, title, body });
    return html_url;
  }

  async #receive(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const { method = "GET", url: route = "", headers } = request;
    if (route.startsWith(`/${NAME}.git/`)) {
      return headers.authorization === `Basic ${btoa(`x-access-token:${this.token}`)}`
        ? this.repository.serve(request, response, route.slice(`/${NAME}.git`.length))
        : void response.writeHead(401, { "www-authenticate": "Basic" }).end();
    }
    const at = Date.now();
    const url = new URL(route, this.url);
    const path = url.pathname.replace(API, "");
    const body = JSON.parse((await text(request)) || "{}");
    const answer =
      headers.authorization === `Bearer ${this.token}`
        ? await this.intercept(`${method} ${path}`, () => this.#answer(`${method} ${path}`, url, body))
        : refusal(401, "Bad credentials");
    this.calls.push({ method, path, at, status: send(request, response, answer) });
  }

  #answer(call: string, url: URL, body: Record<string, string>): Answer {
    const [pattern, answer] = this.#routes.find(([pattern]) => pattern.test(call)) ?? [];
    return answer?.(pattern?.exec(call)?.[1] ?? "", url, body) ?? NOT_FOUND;
  }

  readonly #routes: Route[] = [
    [/^GET \/pulls$/, (_, url) => paged(url, this.#listPulls(url.searchParams))],
    [/^POST \/pulls$/, (_, __, body) => this.#open(body)],
    [/^GET \/pulls\/(\d+)$/, (number) => ({ body: this.pull(Number(number)) })],
    [
      /^PATCH \/pulls\/(\d+)$/,
      (number, _, { base, ...edit }) => ({ body: Object.assign(this.pull(Number(number)), edit) }),
    ],
    [/^GET \/pulls\/(\d+)\/reviews$/, (number, url) => paged(url, ofPull(this.#reviews, number))],
    [/^GET \/pulls\/(\d+)\/comments$/, (number, url) => paged(url, ofPull(this.#comments, number))],
    [/^GET \/commits\/(\w+)\/check-runs$/, (commit, url) => this.#listRuns(commit, url)],
    [/^GET \/commits\/(\w+)\/status$/, (commit, url) => this.#listStatuses(commit, url)],
    [
      /^GET \/check-runs\/(\d+)\/annotations$/,
      (id, url) => paged(url, this.#runs.find(({ run }) => run.id === Number(id))?.annotations ?? []),
    ],
    [/^GET \/issues\/(\d+)$/, (number) => this.#readIssue(Number(number))],
  ];

  /** A listed pull request has no `merged` or `mergeable`. */
  #listPulls(query: URLSearchParams): Omit<Pull, "merged" | "mergeable">[] {
    const wanted = query.get("state") ?? "open";
    return this.pulls
      .filter(({ head, state }) => query.get("head") === `example:${head.ref}` && [state, "all"].includes(wanted))
      .map(({ merged, mergeable, ...listed }) => listed)
      .reverse();
  }

  #open({ title = "", body = "", head = "", base = "" }: Record<string, string>): Answer {
    const { tip } = this.repository;
    if (!tip(head) || !tip(base) || this.pulls.some((pull) => pull.head.ref === head && pull.state === "open")) {
      return refusal(422, "Validation Failed");
    }
    const number = this.pulls.length + 1;
    const ends = { head: { ref: head, sha: tip(head) }, base: { ref: base, sha: tip(base) } };
    const unmerged = { state: "open", merged: false, merge_commit_sha: null, mergeable: null } as const;
    const pull = { number, html_url: `${this.url}/${NAME}/pull/${number}`, title, body, ...ends, ...unmerged };
    this.pulls.push(pull);
    return { status: 201, body: pull };
  }

  #listRuns(commit: string, url: URL): Answer {
    const runs = this.#runs.map(({ run }) => run).filter(({ head_sha }) => head_sha === commit);
    return paged(url, runs, (check_runs) => ({ total_count: runs.length, check_runs }));
  }

  #listStatuses(sha: string, url: URL): Answer {
    const all = this.#statuses.filter(({ commit }) => commit === sha).map(({ status }) => status);
    return paged(url, all, (statuses) => ({ sha, total_count: all.length, statuses }));
  }

  /** The API counts a pull request as an issue. */
  #readIssue(wanted: number): Answer {
    const found = [...this.#issues, ...this.pulls].find(({ number }) => number === wanted);
    return found
      ? { body: { number: wanted, html_url: found.html_url, title: found.title, body: found.body } }
      : NOT_FOUND;
  }
}

function ofPull<Item>(items: (Item & { pull: number })[], number: string): Omit<Item, "pull">[] {
  return items.filter(({ pull }) => pull === Number(number)).map(({ pull, ...item }) => item);
}
