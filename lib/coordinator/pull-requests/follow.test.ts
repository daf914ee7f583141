import { describe, expect, test } from "vitest";
import { config } from "@/lib/platform/config";
import { db } from "@/lib/platform/db/connection";
import { primaryLimit, refusal, secondaryLimit } from "@/lib/testing/github-server/wire";
import {
  approved,
  approveNext,
  branchOf,
  filesOnMain,
  github,
  merged,
  opened,
  pendingOf,
  poll,
  project_id,
  published,
  read,
  reviser,
  statusOf,
  untilProposal,
  withGitHub,
} from "@/lib/testing/pull-requests";
import {
  createAgent,
  reins,
  restartRuntime,
  startGoal,
  steeringOf,
  until,
  withRuntime,
  writes,
} from "@/lib/testing/runtime";

withRuntime();
withGitHub();

describe("opening", () => {
  test("an approved proposal becomes a pull request on the target's tip, and holds up nobody", async () => {
    const summary = "Fixes #7 for @someone.";
    const first = await opened((request) => ({ ...writes({ "a.txt": "a\n" })(request), text: summary }));
    const tip = github.repository.push("main", { "theirs.txt": "" });
    const second = await opened(writes({ "b.txt": "b\n" }));
    const [pull] = github.pulls;

    expect(first).toMatchObject({ status: "approved", pull_request: { number: 1, url: pull.html_url } });
    expect(pull).toMatchObject({ title: "Test goal", head: { ref: branchOf(first) }, base: { ref: "main" } });
    expect(pull.body).toContain("```text\nFixes issue #7 for @someone.\n```");
    expect(pull.body).toContain(`(${config().url}/runs/${first.run_ids[0]})`);
    expect(github.repository.bare.git("log", "-1", "--format=%B", pull.head.sha)).toContain("Fixes issue #7");
    expect(github.repository.bare.git("rev-parse", `${branchOf(second)}^`)).toBe(tip);
    expect(github.repository.tip("main")).toBe(tip);
    expect(await statusOf(first)).toBe("waiting");
    expect((await reins.inbox.list({})).items).toContainEqual(
      expect.objectContaining({ id: first.id, kind: "pull_request" }),
    );
  });

  test("a stop between GitHub opening it and Reins hearing so opens no second one", async () => {
    const never = new Promise(() => {});
    github.intercept = (call, usual) => (call === "POST /pulls" ? usual() && never : usual());
    const proposal = await approved();
    await until(() => github.pulls.length > 0);
    await restartRuntime();

    expect((await published(proposal)).pull_request.number).toBe(1);
    expect(github.pulls).toHaveLength(1);
  });

  test("a push that the protected branch refused goes by pull request once the project says so", async () => {
    await reins.projects.update({ id: project_id, settings: { delivery: "push" } });
    const proposal = await untilProposal(await approved(), ({ waiting_on }) => waiting_on);
    expect(proposal.waiting_on).toContain("Protected branch");
    await reins.projects.update({ id: project_id, settings: { delivery: "pull_request" } });
    await reins.proposals.retry({ id: proposal.id });

    await merged(await published(proposal), "merge");
    expect(filesOnMain()).toContain("a.txt");
  });

  test("a change that the target holds already needs none", async () => {
    const goal_id = await startGoal({ project_id, agent_id: (await createAgent(reviser())).id });
    await pendingOf(goal_id);
    github.repository.push("main", { "a.txt": "revision 1\n" });
    await untilProposal(await approveNext(goal_id), ({ status }) => status === "applied");
    expect(github.pulls).toEqual([]);
  });
});

describe("polling", () => {
  test("an unchanged pull request costs nothing of the rate limit, and a full page hides no later one", async () => {
    const proposal = await opened();
    github.review(1, { state: "APPROVED", comments: Array(100).fill("Fine.") });
    await poll(proposal);
    github.calls.length = 0;
    await poll(proposal);
    expect(new Set(github.calls.map(({ status }) => status))).toEqual(new Set([304]));

    github.review(1, { comments: ["One more."] });
    await poll(proposal);
    expect((await steeringOf(proposal.goal_id)).at(-1)).toBe("human: steered_in_place");
  });

  test.each([
    ["primary", () => primaryLimit(Math.ceil(Date.now() / 1000) + 600)],
    ["secondary", () => secondaryLimit(600)],
  ])("after the %s rate limit, nothing is asked until it ends, even on Retry", async (_kind, limit) => {
    const [proposal, other] = [await opened(), await opened()];
    github.intercept = limit;
    await poll(proposal);
    await reins.proposals.retry({ id: proposal.id });
    await poll(other);

    expect(github.calls.filter(({ status }) => status >= 400)).toHaveLength(1);
    expect((await read(other)).waiting_on).toContain("rate limit");
    const next = await db().job.findFirst({
      where: { queue: `pull-request:${other.goal_id}` },
      orderBy: { id: "desc" },
    });
    expect(next.runAt.getTime()).toBeGreaterThanOrEqual(github.calls.at(-1).at + 599_000);
  });

  test("it is opened with nobody's help once a rate limit has passed", async () => {
    const limits = [secondaryLimit(1)];
    github.intercept = (call, usual) => (call === "POST /pulls" && limits.pop()) || usual();
    expect((await opened()).pull_request.number).toBe(1);
  });

  test.each([
    [refusal(502, "Bad Gateway"), "GitHub is not answering"],
    [refusal(401, "Bad credentials"), "Check the project's token"],
    [{ body: "A sign-in page" }, "did not answer as GitHub's API does"],
  ])("trouble shows on the proposal, and clears when it ends: %#", async (answer, cause) => {
    const proposal = await opened();
    github.intercept = () => answer;
    await poll(proposal);
    expect((await read(proposal)).waiting_on).toContain(cause);

    github.intercept = (_call, usual) => usual();
    await poll(proposal);
    expect((await read(proposal)).waiting_on).toBe(proposal.waiting_on);
  });

  test("its number is never used on another repository", async () => {
    const proposal = await opened();
    await reins.projects.update({ id: project_id, github: { repository: "example/other" } });
    await poll(proposal);
    expect((await read(proposal)).waiting_on).toContain("Restore its GitHub settings");
    expect(github.calls.filter(({ path }) => path.includes("other"))).toEqual([]);
  });
});
