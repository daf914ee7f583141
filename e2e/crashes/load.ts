import type { RecordServer, TestRecord } from "@/lib/testing/record-server";
import { type Api, ApiFailure } from "@/lib/testing/server";

/** What the server has said yes to, and so must never lose. */
export type Acknowledged = Record<"drafts" | "goals" | "runs" | "approvals" | "resolutions" | "changes", string[]>;

export type Random = () => number;

const BY_AGENTS = { planner_agent_id: "planner", worker_agent_id: "coder", reviewer_agent_id: "reviewer" };
const HYBRID = { ...BY_AGENTS, workspace_review_policy: "hybrid", workspace_review_hybrid_timeout_minutes: 0.005 };

/** People at work: they start goals and runs, change outside records, and decide what waits for them. */
export class Load {
  readonly acknowledged: Acknowledged = {
    drafts: [],
    goals: [],
    runs: [],
    approvals: [],
    resolutions: [],
    changes: [],
  };
  /** Each has one change at most, which has the record's name as its title. */
  readonly records = new Map<string, TestRecord>();
  /** By a goal's title, the files that it alone writes. Each holds that title. */
  readonly files = new Map<string, string[]>();
  #count = 0;

  constructor(
    private readonly random: Random,
    private readonly recordServer: RecordServer,
  ) {}

  /** A request that a kill cuts short was promised nothing. A refusal of one that is in order is a fault. */
  async act(api: Api): Promise<void> {
    this.#count += 1;
    const name = `n${this.#count}`;
    const acts = [
      () => this.#plan(api, name),
      () => this.#countdown(api, name),
      () => this.#rivals(api, name),
      () => this.#goal(api, `never-${name}`, { agent_id: "coder" }),
      () => this.#run(api, name),
      () => this.#change(api, name),
    ];
    await Promise.all(
      [acts[Math.floor(this.random() * acts.length)]?.(), this.decide(api)].map((act) => act?.catch(ifCutShort)),
    );
  }

  /** Approves all but the goals that are never to land, and settles conflicts. Returns how many it decided. */
  async decide(api: Api): Promise<number> {
    const pending = (await api.get("/proposals?status=pending&limit=200")).items;
    const waiting = pending.filter(({ title, review_run_id }) => !title.startsWith("never") && review_run_id === null);
    for (const { id, commit } of waiting) {
      await api.post(`/proposals/${id}/approve`, { commit });
      this.acknowledged.approvals.push(id);
    }
    const conflicts = (await api.get("/conflicts?status=open")).items;
    for (const { id, paths } of conflicts) {
      await api.post(`/conflicts/${id}/resolve`, { files: paths.map((path) => ({ path, content: `${id}\n` })) });
      this.acknowledged.resolutions.push(id);
    }
    return waiting.length + conflicts.length;
  }

  #plan(api: Api, name: string): Promise<void> {
    this.files.set(name, [`${name}-a.txt`, `${name}-b.txt`]);
    return this.#goal(api, name, { plan: true, settings: { ...HYBRID, task_review_policy: "agent_approval" } });
  }

  #countdown(api: Api, name: string): Promise<void> {
    this.files.set(name, [`${name}.txt`]);
    return this.#goal(api, name, { agent_id: "coder", settings: HYBRID });
  }

  /** Both start from one commit, so the second to land conflicts. */
  async #rivals(api: Api, name: string): Promise<void> {
    for (const side of ["left", "right"]) {
      await this.#goal(api, `${name}-${side}`, { agent_id: "coder" }, "shared.txt");
    }
  }

  async #goal(api: Api, name: string, staffing: object, file = `${name}.txt`): Promise<void> {
    const goal = { title: name, objective: `Write ${file} as ${name}`, project_id: "project", ...staffing };
    const { id } = await api.post("/goals", goal);
    this.acknowledged.drafts.push(id);
    await api.post(`/goals/${id}/start`);
    this.acknowledged.goals.push(id);
  }

  async #run(api: Api, name: string): Promise<void> {
    this.acknowledged.runs.push((await api.post("/runs", { agent_id: "writer", input: `Say ${name}.` })).id);
  }

  async #change(api: Api, name: string): Promise<void> {
    const record = this.recordServer.add('{"state": "before"}');
    this.records.set(name, record);
    const resource = { id: name, kind: "json_record", url: record.url, fields: ["state"], allow_private_host: true };
    await api.post("/undo/resources", resource);
    const { id } = await api.post("/undo/changes", {
      title: name,
      steps: [{ resource_id: name, fields: { state: "after" } }],
    });
    const { token } = await api.post(`/undo/changes/${id}/preview`, { action: "apply" });
    await api.post(`/undo/changes/${id}/execute`, { token });
    this.acknowledged.changes.push(id);
  }
}

/** A 409 is a decision that another of the people got to first. */
function ifCutShort(error: unknown): void {
  const isNetworkError = error instanceof TypeError && error.cause !== undefined;
  if (error instanceof ApiFailure ? error.status !== 409 : !isNetworkError) {
    throw error;
  }
}
