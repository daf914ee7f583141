import type { EventBody } from "@/lib/base/events";
import { plural } from "@/lib/base/text";
import { describeAct } from "@/lib/releases/history";

/** `action` follows the name of whoever acted. */
export type Described = { action: string; detail?: string | null; url: string | null };

/** What an event does not say of itself: the page of its goal or task, and the names of its task and its release. */
export type Setting = { url: string | null; task: string | undefined; release: string | undefined };

type Data<Type extends EventBody["type"]> = Extract<EventBody, { type: Type }>["data"];

type Home = [noun: string, url: (id: string) => string | null];

const tab = (name: string) => (): string => `/settings?tab=${name}`;

const homes: Record<Data<"record.changed">["kind"], Home> = {
  user: ["the account", tab("people")],
  token: ["the API token", tab("tokens")],
  provider: ["the provider", tab("models")],
  project: ["the project", (id) => `/settings/projects/${id}`],
  agent: ["the agent", (id) => `/agents/${id}`],
  settings: ["the settings of the", tab("instance")],
  sample: ["the", () => "/welcome"],
  job: ["the failure of the job", () => null],
  resource: ["the Safe Undo resource", () => "/undo"],
  mcp_server: ["the MCP server", tab("tools")],
  harness: ["what is granted to the agent", (id) => `/agents/${id}`],
  webhook: ["the webhook", tab("tokens")],
  regression_check: ["the regression check", (id) => `/regression-checks/${id}`],
  backtest: ["the backtest", () => "/releases"],
  device: ["the device", () => "/phone"],
  notifications: ["the notification", () => "/phone"],
};

const recordVerbs = { created: "added", updated: "changed", removed: "removed" };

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

function moved(subject: string, status: string): string {
  return status === "cancelled" ? `cancelled ${subject}` : `set ${subject} to ${status.replaceAll("_", " ")}`;
}

function describeRecord({ kind, id, action }: Data<"record.changed">): Described {
  const [noun, url] = homes[kind];
  return { action: `${recordVerbs[action]} ${noun} ${id}`, url: action === "removed" ? null : url(id) };
}

function describeCall({ operation, summary, id }: Data<"operation.called">): Described {
  const page = collectionPages[/ \/(.+)\/\{id\}/.exec(operation)?.[1] ?? ""];
  return {
    action: `asked Reins to ${summary.replace(/^./, (first) => first.toLowerCase())}`,
    detail: id,
    url: page && id ? `${page}/${encodeURIComponent(id)}` : null,
  };
}

export function describeAction({ type, data }: EventBody, { url, task, release }: Setting): Described {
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
      return { action: moved("the goal", data.status), detail: data.reason, url };
    case "unit.status":
      return { action: moved(theTask, data.status), detail: data.reason, url };
    case "unit.forked":
      return { action: `made ${theTask} as a ${data.reason} fork`, detail: data.constraint, url };
    case "plan.accepted":
      return { action: `accepted a plan of ${plural(data.tasks, "task")}`, url };
    case "winner.picked":
      return { action: "picked a winner", detail: data.notes, url };
    case "steering.received":
      return { action: "sent feedback", detail: data.feedback, url };
    case "steering.decided":
      return { action: "had their feedback acted on", detail: data.rationale, url };
    case "question.answered":
      return { action: "answered a question", detail: data.answer, url };
    case "run.status": {
      const action = data.status === "queued" ? "started a run" : moved("a run", data.status);
      return { action, detail: data.reason, url: `/runs/${data.run_id}` };
    }
    case "write.status":
      return { action: moved(`a call of ${data.tool}`, data.status), detail: data.reason, url: `/runs/${data.run_id}` };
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
      return { action: moved("a proposal", data.status), detail: data.reason, url: `/reviews/${data.proposal_id}` };
    case "conflict.status":
      return { action: moved("a conflict", data.status), detail: data.reason, url: `/conflicts/${data.conflict_id}` };
    case "release.changed": {
      const action = describeAct(data, release ? `${data.agent_id} ${release}` : `a release of ${data.agent_id}`);
      return { action, detail: data.reason, url: `/releases/${data.agent_id}?release=${data.release_id}` };
    }
    case "agent.frozen": {
      const action = `${data.frozen ? "froze" : "unfroze"} the agent ${data.agent_id}`;
      return { action, detail: data.reason, url: `/agents/${data.agent_id}` };
    }
    case "change.status":
      return { action: moved("an outside change", data.status), detail: data.reason, url: `/undo/${data.change_id}` };
    case "run.step":
    case "question.asked":
    case "proposal.created":
      return { action: `caused the event ${type}`, url };
  }
}
