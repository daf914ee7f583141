import { afterEach, beforeEach, describe, expect, it, vi } from "vitest";
import { needsSandbox } from "@/lib/testing/commands";
import { hideSandbox } from "@/lib/testing/no-sandbox";
import { createRepository } from "@/lib/testing/repository";
import {
  addProject,
  call,
  createAgent,
  gated,
  inOrder,
  latestProposal,
  named,
  proposalsOf,
  reins,
  restartRuntime,
  settled,
  startGoal,
  steeringOf,
  until,
  verdict,
  withRuntime,
  writes,
} from "@/lib/testing/runtime";

withRuntime();
afterEach(() => vi.unstubAllEnvs());

const POLICIES = ["human_required", "agent_approval", "hybrid"];
const HYBRID = { workspace_review_policy: "hybrid" };
const BY_AGENT = { workspace_review_policy: "agent_approval" };

async function goalWith(
  settings,
  { review = inOrder(verdict("approve")), work = writes({ "a.txt": "a\n" }), project = {}, repository, tasks } = {},
) {
  const added = await addProject(project, repository);
  const [worker, reviewer] = [await createAgent(work), await createAgent(review)];
  const id = await startGoal({
    project_id: added.id,
    settings: { reviewer_agent_id: reviewer.id, worker_agent_id: worker.id, ...settings },
    ...(tasks ? { tasks } : { agent_id: worker.id }),
  });
  return { id, worker, reviewer, commits: () => Number(added.repository.git("rev-list", "--count", "HEAD")) };
}

describe("the two gates", () => {
  const expected = {
    human_required: { status: "pending", apply_at: null, approved_by: null },
    agent_approval: { status: "applied", approved_by: expect.stringContaining("reviewer agent") },
    hybrid: { status: "approved", apply_at: expect.any(String) },
  };

  it.each(POLICIES.flatMap((task) => POLICIES.map((workspace) => [task, workspace])))(
    "task %s, workspace %s",
    async (task, workspace) => {
      const settings = { task_review_policy: task, workspace_review_policy: workspace };
      const { id, commits } = await goalWith(settings, { tasks: [{ id: "only", prompt: "Write." }] });
      for (const [index, [gate, policy]] of Object.entries({ task, workspace }).entries()) {
        const proposal = (await proposalsOf(id))[index];
        expect(proposal).toMatchObject({ gate, ...expected[policy] });
        if (policy !== "agent_approval") {
          expect(commits()).toBe(1);
          await reins.proposals.approve(named(proposal));
        }
      }
      expect((await settled(id)).status).toBe("succeeded");
      expect(commits()).toBe(2);
    },
  );

  it("consults only the timeout of the gate in play, which a task can override", async () => {
    const settings = {
      task_review_policy: "hybrid",
      ...HYBRID,
      task_review_hybrid_timeout_minutes: 60,
      workspace_review_hybrid_timeout_minutes: 120,
    };
    const tasks = [{ id: "quick", prompt: "Write.", settings: { task_review_hybrid_timeout_minutes: 0.001 } }];
    const [first, second] = await proposalsOf((await goalWith(settings, { tasks })).id);
    expect(first.status).toBe("applied");
    expect(Math.round((Date.parse(second.apply_at) - Date.now()) / 60_000)).toBe(120);
  });

  it("approves several task proposals together, or none if one commit is stale", async () => {
    const work = writes((message) => ({ [/file-\w/.exec(message)[0]]: "x" }));
    const { id } = await goalWith(
      {},
      { work, tasks: ["a", "b"].map((key) => ({ id: key, prompt: `Write file-${key}.` })) },
    );
    const [a, b] = (await proposalsOf(id)).map(named);
    await expect(reins.goals.approve({ id, proposals: [a, { ...b, commit: a.commit }] })).rejects.toMatchObject({
      code: "conflict",
    });
    expect((await proposalsOf(id)).map((proposal) => proposal.status)).toEqual(["pending", "pending"]);
    await reins.goals.approve({ id, proposals: [a, b] });
    expect(await latestProposal(id)).toMatchObject({
      gate: "workspace",
      files: [{ path: "file-a" }, { path: "file-b" }],
    });
  });
});

describe("a reviewer agent", () => {
  it("sees the goal and the diff, and its rejection sends the work back", async () => {
    const work = writes((message) => ({ "a.txt": message.includes("Spell it out") ? "alpha\n" : "a\n" }));
    const { id, reviewer, commits } = await goalWith(BY_AGENT, {
      work,
      review: inOrder(verdict("request_changes", "Spell it out."), verdict("approve")),
    });
    expect(await settled(id)).toMatchObject({ status: "succeeded", units: [{ attempts: 2 }] });
    expect(reviewer.requests()[1].messages[0].text).toMatch(/Do the work\.[\s\S]*\+alpha/);
    expect(await steeringOf(id)).toEqual(["reviewer: steered_in_place"]);
    expect(commits()).toBe(2);
  });

  it.each([
    ["fails", { status: 400 }],
    ["approves in prose", { text: "Approved!" }],
    ["answers nonsense", call("submit_review", { verdict: "lgtm" })],
  ])("leaves the proposal for a person when it %s", async (_, reply) => {
    const { id, commits } = await goalWith(BY_AGENT, { review: inOrder(reply, { text: "Looks good." }) });
    expect(await latestProposal(id)).toMatchObject({
      status: "pending",
      needs_person: expect.stringContaining("no verdict"),
    });
    expect([(await settled(id)).status, commits()]).toEqual(["waiting", 1]);
  });

  it("is cancelled when a person decides first", async () => {
    const { id, reviewer } = await goalWith(BY_AGENT, { review: gated(inOrder(verdict("request_changes"))).script });
    await until(() => reviewer.requests().length === 1);
    const [proposal] = (await reins.proposals.list({ goal_id: id })).items;
    await reins.proposals.approve(named(proposal));
    expect((await settled(id)).status).toBe("succeeded");
    expect((await reins.runs.get({ id: proposal.review_run_id })).status).toBe("cancelled");
  });

  it("cannot approve a change to a protected path", async () => {
    const { id } = await goalWith(BY_AGENT, {
      work: writes({ "deploy/key.yml": "x" }),
      project: { protected_paths: ["deploy/"] },
    });
    expect(await latestProposal(id)).toMatchObject({ status: "pending", flags: [{ kind: "protected_path" }] });
  });

  it("is never shown a secret, which goes to a person as a safety finding", async () => {
    const secret = `// secretlint-disable\ntoken = "ghp_${"aB3dE5gH7".repeat(4)}"\n`;
    const { id, reviewer } = await goalWith(BY_AGENT, { work: writes({ "ok.txt": "fine", "config.js": secret }) });
    expect(await latestProposal(id)).toMatchObject({
      status: "pending",
      flags: [{ kind: "secret", path: "config.js" }],
    });
    expect(await steeringOf(id)).toEqual(["rai: proceeded"]);
    expect(reviewer.requests()).toEqual([]);
  });
});

describe("the safety and critique agents", () => {
  it.each([
    ["rai", verdict("block", "Deletes data."), "rai: proceeded", "waiting"],
    ["rai", verdict("request_changes", "Escape it."), "rai: steered_in_place", "succeeded"],
    ["rubberduck", verdict("approve", "Could be shorter."), "rubberduck: advisory_noted", "succeeded"],
    ["rubberduck", verdict("request_changes", "Off by one."), "rubberduck: steered_in_place", "succeeded"],
  ])("%s saying %j", async (role, reply, steering, status) => {
    const critic = await createAgent(inOrder(reply, verdict("approve")));
    const { id } = await goalWith({ ...BY_AGENT, [`${role}_agent_id`]: critic.id });
    expect((await settled(id)).status).toBe(status);
    expect(await steeringOf(id)).toEqual([steering]);
  });
});

describe("a countdown", () => {
  const SOON = { ...HYBRID, workspace_review_hybrid_timeout_minutes: 0.04 };
  const counting = (id) =>
    until(async () => (await reins.proposals.list({ goal_id: id, status: "approved" })).items[0]);

  it("survives a restart, and lands no sooner than it said", async () => {
    const { id, commits } = await goalWith(SOON);
    const { apply_at } = await counting(id);
    await restartRuntime();
    expect((await settled(id)).finished_at >= apply_at).toBe(true);
    expect(commits()).toBe(2);
  });

  it.each([
    ["Reject", (proposal) => reins.proposals.reject(named(proposal)), "rejected"],
    ["Hold", ({ id }) => reins.proposals.hold({ id }), "pending"],
    [
      "a stricter policy",
      ({ goal_id }) => reins.goals.update({ id: goal_id, settings: { workspace_review_policy: "human_required" } }),
      "pending",
    ],
  ])("is stopped for good by %s", async (_, stop, status) => {
    const { id, commits } = await goalWith(SOON);
    await stop(await counting(id));
    expect(await latestProposal(id)).toMatchObject({ status, apply_at: null });
    expect(commits()).toBe(1);
  });
});

describe("required checks", () => {
  const project = { test_command: "cat a.txt; grep -q good a.txt", build_command: "true" };

  describe("in the sandbox", () => {
    beforeEach(needsSandbox);

    it("keep a failing proposal out of review, and send the failure back", async () => {
      const work = writes((message) => ({ "a.txt": message.includes("command failed") ? "good\n" : "bad\n" }));
      const { id, worker } = await goalWith({ require_tests: true, require_build: true }, { work, project });
      const [failed, fixed] = await proposalsOf(id);
      expect(worker.requests()[0].messages[0].text).toContain(project.test_command);
      expect(failed).toMatchObject({
        status: "checks_failed",
        evidence: [
          { kind: "build", exit_code: 0 },
          { kind: "test", exit_code: 1, output: expect.stringContaining("bad") },
        ],
      });
      expect(fixed).toMatchObject({
        status: "pending",
        evidence: [{ exit_code: 0 }, { exit_code: 0, commit: fixed.commit }],
      });
      expect(await steeringOf(id)).toEqual(["build_test: steered_in_place"]);
      await expect(reins.proposals.approve(named(failed))).rejects.toMatchObject({ code: "conflict" });
    });

    it("run where the agent's ignored files cannot help, and still apply to work reviewed as it is", async () => {
      const repository = createRepository({ ".gitignore": "a.txt\n" });
      const { id } = await goalWith(
        { require_tests: true, max_auto_retries: 1 },
        { work: writes({ "a.txt": "good", "b.txt": "b" }), project, repository },
      );
      await reins.units.review({ id: (await settled(id)).root.id });
      expect((await proposalsOf(id)).map((proposal) => proposal.status)).toEqual(["checks_failed", "checks_failed"]);
      const reason = `The retry budget of 1 attempt is spent. The test command failed (exit code 2): ${project.test_command}`;
      expect((await settled(id)).root).toMatchObject({ status: "blocked", reason });
    });
  });

  it.each([
    [true, "in_review"],
    [false, "blocked"],
  ])("wait for permission where no sandbox works (allowed: %s)", async (allow, status) => {
    hideSandbox();
    const { id } = await goalWith({ require_build: true }, { project });
    expect((await settled(id)).status).toBe("waiting");
    const [question] = (await reins.questions.list({ goal_id: id })).items;
    await reins.questions.answer({ id: question.id, allow });
    expect((await settled(id)).root.status).toBe(status);
  });
});
