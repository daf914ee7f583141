import type { EventBody } from "@/lib/base/events";
import { plural } from "@/lib/base/text";
import { describeAct } from "@/lib/releases/history";

/** `action` follows the name of whoever acted. */
export type Described = { action: string; detail?: string | null; url: string | null };

/** What an event does not say of itself: the page of its goal or task, and the names of its task, release and run's agent. */
export type Setting = { url: string | null } & Record<"task" | "release" | "agent", string | undefined>;

type Data<Type extends EventBody["type"]> = Extract<EventBody, { type: Type }>["data"];

type Move = { status: string; reason: string | null };

type Verbs = Record<string, (subject: string, reason: string | null) => string>;

/** A record is known by an id that someone chose, or else by its kind, with the id that Reins made as a detail. */
type Home = [noun: string | ((id: string) => string), url: (id: string) => string | null];

const tab = (name: string) => (): string => `/settings?tab=${name}`;

const homes: Record<Data<"record.changed">["kind"], Home> = {
  user: ["an account", tab("people")],
  token: ["an API token", tab("tokens")],
  provider: [(id) => `the provider ${id}`, tab("models")],
  project: [(id) => `the project ${id}`, (id) => `/settings/projects/${id}`],
  agent: [(id) => `the agent ${id}`, (id) => `/agents/${id}`],
  settings: [() => "the instance's settings", tab("instance")],
  sample: [() => "the sample", () => "/welcome"],
  job: ["a failed step", () => null],
  resource: [(id) => `the Safe Undo resource ${id}`, () => "/undo"],
  mcp_server: [(id) => `the MCP server ${id}`, tab("tools")],
  harness: [(id) => `what is granted to the agent ${id}`, (id) => `/agents/${id}`],
  webhook: [(id) => `the webhook ${id}`, tab("tokens")],
  regression_check: ["a regression check", (id) => `/regression-checks/${id}`],
  backtest: ["a backtest", () => "/releases"],
  device: ["a device for notifications", () => "/phone"],
  notifications: [() => "the settings for notifications", () => "/phone"],
};

const recordVerbs = { created: "added", updated: "changed", removed: "removed" };

/** Where the plain verb would not say what the person did. */
const ownVerbs: Record<string, string> = {
  "user created": "created",
  "token created": "created",
  "token removed": "revoked",
  "sample created": "loaded",
  "job removed": "retried",
  "backtest created": "started",
  "backtest updated": "cancelled",
};

const accessWords: Record<Data<"access.changed">["action"], string> = {
  signed_in: "signed in as",
  sign_in_failed: "failed to sign in as",
  signed_out: "signed out as",
  invited: "invited",
  invitation_revoked: "revoked the invitation of",
  joined: "joined as",
  roles_changed: "changed the roles of",
  removed: "removed",
  password_changed: "changed the password of",
  reset_issued: "made a password reset link for",
  password_reset: "reset the password of",
  identity_linked: "linked a way of signing in to",
};

const verdictWords: Record<string, string> = {
  approve: "approved",
  request_changes: "requested changes to",
  reject: "rejected",
  block: "blocked",
};

const forkWords: Record<Data<"unit.forked">["reason"], string> = {
  redirect: "redirected work into",
  replay: "replayed work as",
  counterfactual: "tried an alternative in",
};

/** The pages of the collections whose operations can leave no event of their own. */
const collectionPages: Record<string, string> = {
  agents: "/agents",
  conflicts: "/conflicts",
  goals: "/goals",
  projects: "/settings/projects",
  proposals: "/reviews",
  "regression-checks": "/regression-checks",
  runs: "/runs",
  "undo/changes": "/undo",
};

/** The calls that usually leave no event of their own. */
const callWords: Record<string, string> = {
  "POST /providers/{id}/test": "tested a model",
  "POST /projects/{id}/test-setup": "tested a project's set-up",
  "POST /undo/changes/{id}/preview": "previewed an outside change",
  "POST /webhooks/{id}/ping": "sent a webhook a test event",
  "POST /deliveries/{id}/retry": "sent a webhook's delivery again",
  "POST /devices/{id}/test": "sent a device a test",
  "POST /notifications/test-slack": "sent Slack a test",
};

/** What a person does to give something each status. */
const statusVerbs: Record<"goal" | "unit" | "run" | "write" | "proposal" | "conflict" | "change", Verbs> = {
  goal: { running: (it) => `started ${it}` },
  unit: {
    pending: (it) => `queued ${it}`,
    running: (it) => `let ${it} go on`,
    paused: (it) => `paused ${it}`,
    in_review: (it) => `sent ${it} to review`,
    superseded: (it) => `replaced ${it}`,
  },
  run: { queued: (it) => `started ${it}` },
  write: { happened: (it) => `said that ${it} took effect`, not_happened: (it) => `said that ${it} had no effect` },
  proposal: {
    pending: (it) => `held ${it} for review`,
    approved: (it) => `queued ${it} to land`,
    rejected: (it) => `closed ${it}`,
    superseded: (it) => `set ${it} aside for newer work`,
  },
  conflict: {
    reconciling: (it) => `had an agent reconcile ${it}`,
    restarted: (it) => `restarted the work behind ${it}`,
    resolved: (it) => `resolved ${it} by hand`,
  },
  change: {
    draft: (it, reason) => `${reason === null ? "prepared" : "dismissed"} ${it}`,
    running: (it) => `confirmed ${it}`,
    partial: (it) => `left ${it} part of the way`,
  },
};

function moved(verbs: Verbs, subject: string, { status, reason }: Move): Omit<Described, "url"> {
  const plain = status === "cancelled" ? `cancelled ${subject}` : `marked ${subject} ${status.replaceAll("_", " ")}`;
  return { action: verbs[status]?.(subject, reason) ?? plain, detail: reason };
}

function describeRecord({ kind, id, action }: Data<"record.changed">): Described {
  const [noun, page] = homes[kind];
  const verb = ownVerbs[`${kind} ${action}`] ?? recordVerbs[action];
  const url = action === "removed" ? null : page(id);
  return typeof noun === "string"
    ? { action: `${verb} ${noun}`, detail: id, url }
    : { action: `${verb} ${noun(id)}`, url };
}

function describeCall({ operation, summary, id }: Data<"operation.called">): Described {
  const page = collectionPages[/ \/(.+)\/\{id\}/.exec(operation)?.[1] ?? ""];
  return {
    action: callWords[operation] ?? `asked Reins to ${summary.replace(/^./, (first) => first.toLowerCase())}`,
    detail: id,
    url: page && id ? `${page}/${encodeURIComponent(id)}` : null,
  };
}

export function describeAction({ type, data }: EventBody, { url, task, release, agent }: Setting): Described {
  const theTask = task === undefined ? "a task" : `the task “${task}”`;
  switch (type) {
    case "access.changed":
      return { action: `${accessWords[data.action]} ${data.email}`, detail: data.detail, url: tab("people")() };
    case "record.changed":
      return describeRecord(data);
    case "operation.called":
      return describeCall(data);
    case "goal.created":
      return { action: "created the goal", url };
    case "goal.edited":
      return { action: `edited ${task === undefined ? "the goal" : theTask}`, detail: data.fields.join(", "), url };
    case "goal.status":
      return { ...moved(statusVerbs.goal, "the goal", data), url };
    case "unit.status":
      return { ...moved(statusVerbs.unit, theTask, data), url };
    case "unit.forked":
      return { action: `${forkWords[data.reason]} ${theTask}`, detail: data.constraint, url };
    case "plan.accepted":
      return { action: `accepted a plan of ${plural(data.tasks, "task")}`, url };
    case "winner.picked":
      return { action: "picked a winner", detail: data.notes, url };
    case "steering.received":
      return { action: "sent feedback", detail: data.feedback, url };
    case "steering.decided":
      return { action: "steered the goal", detail: data.rationale, url };
    case "question.answered":
      return { action: "answered a question", detail: data.answer, url };
    case "run.status":
      return { ...moved(statusVerbs.run, agent ? `a run of ${agent}` : "a run", data), url: `/runs/${data.run_id}` };
    case "write.status":
      return { ...moved(statusVerbs.write, `a call of ${data.tool}`, data), url: `/runs/${data.run_id}` };
    case "proof.attested": {
      const action = `attested that ${data.check_id} ${data.holds ? "holds" : "does not hold"}`;
      return { action, url: `/runs/${data.run_id}` };
    }
    case "proposal.assigned": {
      const action = data.assignee === null ? "unassigned a review" : `assigned a review to ${data.assignee}`;
      return { action, url: `/reviews/${data.proposal_id}` };
    }
    case "proposal.reviewed": {
      const action = `${verdictWords[data.verdict] ?? "reviewed"} a proposal`;
      return { action, detail: data.notes, url: `/reviews/${data.proposal_id}` };
    }
    case "proposal.status":
      return { ...moved(statusVerbs.proposal, "a proposal", data), url: `/reviews/${data.proposal_id}` };
    case "conflict.status":
      return { ...moved(statusVerbs.conflict, "a conflict", data), url: `/conflicts/${data.conflict_id}` };
    case "release.changed": {
      const action = describeAct(data, release ? `${data.agent_id} ${release}` : `a release of ${data.agent_id}`);
      return { action, detail: data.reason, url: `/releases/${data.agent_id}?release=${data.release_id}` };
    }
    case "agent.frozen": {
      const action = `${data.frozen ? "froze" : "unfroze"} the agent ${data.agent_id}`;
      return { action, detail: data.reason, url: `/agents/${data.agent_id}` };
    }
    case "change.status":
      return { ...moved(statusVerbs.change, "an outside change", data), url: `/undo/${data.change_id}` };
    case "run.step":
    case "question.asked":
    case "proposal.created":
      return { action: `caused the event ${type}`, url };
  }
}
