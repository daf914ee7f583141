import { beforeEach, describe, expect, it } from "vitest";
import { needsSandbox } from "@/lib/testing/commands";
import { createActor } from "@/lib/testing/database";
import { createRepository, openRepository, scratchFolder } from "@/lib/testing/repository";
import {
  addProject,
  call,
  createAgent,
  inOrder,
  latestProposal,
  named,
  proposalsOf,
  propose,
  quiet,
  reins,
  reinsAs,
  settled,
  startGoal,
  steeringOf,
  withRuntime,
  writes,
} from "@/lib/testing/runtime";

withRuntime();

const LINES = Array.from({ length: 20 }, (_, index) => `line ${index}\n`).join("");
const ONLY_ONE = { test_command: "date +%N; ! test -f a -a -f b", require_tests: true };

async function land(project, files, given) {
  const proposal = await propose(project, files, given);
  await reins.proposals.approve(named(proposal));
  await quiet();
  return reins.proposals.get({ id: proposal.id });
}

const candidateOf = ({ id }) => reins.branches.candidate({ id });

async function promote(project) {
  const { goal_id } = await reins.branches.promote({ id: project.id, commit: (await candidateOf(project)).commit });
  return settled(goal_id);
}

describe("the merge queue", () => {
  it("lands twenty approvals once each, or as a conflict, while people push", { timeout: 180_000 }, async () => {
    const remote = openRepository(scratchFolder());
    remote.git("clone", "--quiet", "--bare", createRepository({ shared: "start\n" }).path, ".");
    const person = openRepository(scratchFolder());
    person.git("clone", "--quiet", remote.path, ".");
    const project = await addProject({}, remote);
    const agent = await createAgent(writes((brief) => ({ [/file-\d+|shared/.exec(brief)[0]]: brief })));
    for (let index = 0; index < 20; index += 1) {
      await startGoal({
        project_id: project.id,
        agent_id: agent.id,
        title: `Change ${index}`,
        objective: index % 5 ? `file-${index}` : "shared",
      });
    }
    await quiet();
    const listed = async () => (await reins.proposals.list({ project_id: project.id })).items;
    await Promise.all((await listed()).map((proposal) => reins.proposals.approve(named(proposal))));
    expect((await reins.branches.queue({ id: project.id })).items.slice(0, 2).map((entry) => entry.state)).toEqual([
      "landing",
      "queued",
    ]);

    const pushed = [];
    for (let index = 0; index < 10; index += 1) {
      await new Promise((resolve) => setTimeout(resolve, 60));
      person.git("fetch", "--quiet");
      person.git("reset", "--hard", "origin/main");
      const commit = person.commit({ [`person-${index}`]: "x" }, `Person ${index}`);
      try {
        person.git("push", "--quiet");
        pushed.push(commit);
      } catch {
        // Reins got there first.
      }
    }
    await quiet();

    const proposals = await listed();
    const applied = proposals.filter((proposal) => proposal.status === "applied");
    expect(applied).toHaveLength(17);
    expect(proposals.filter((proposal) => proposal.status === "conflicted")).toHaveLength(3);
    expect(pushed.length).toBeGreaterThan(0);
    const history = remote.git("rev-list", "--min-parents=1", "main").split("\n");
    expect(history.sort()).toEqual([...pushed, ...applied.map((proposal) => proposal.landed_commit)].sort());
    expect(remote.git("ls-tree", "--name-only", "main").split("\n")).toHaveLength(17 + pushed.length);
  });

  it("notes edits to different parts of one file", async () => {
    const project = await addProject({}, createRepository({ "a.txt": LINES }));
    const proposal = await propose(project, { "a.txt": LINES.replace("line 1\n", "ours\n") });
    project.repository.commit({ "a.txt": LINES.replace("line 18\n", "theirs\n") });
    await reins.proposals.approve(named(proposal));
    expect(await latestProposal(proposal.goal_id)).toMatchObject({
      status: "applied",
      landing_note: expect.stringContaining("other parts of a.txt"),
    });
  });

  it("is not held up by a proposal that is stuck", async () => {
    const project = await addProject();
    project.repository.write({ stuck: "mine" });
    const stuck = await land(project, { stuck: "agent" });
    expect((await land(project, { free: "agent" })).status).toBe("applied");
    expect((await reins.branches.queue({ id: project.id })).items).toMatchObject([
      { state: "waiting", proposal: { id: stuck.id } },
    ]);
  });

  describe("with required checks", () => {
    beforeEach(needsSandbox);

    it("never lands two changes that pass alone and fail together, and hands the merge to the agent", async () => {
      const project = await addProject(ONLY_ONE);
      const first = await propose(project, { a: "a" });
      const script = inOrder(
        call("write_file", { path: "b", content: "b" }),
        { text: "Done." },
        call("shell", { command: "cat a; mv b c" }),
        { text: "Moved." },
      );
      const second = await propose(project, script);
      await reins.proposals.approve(named(first));
      await reins.proposals.approve(named(second));

      const [failed, mended] = await proposalsOf(second.goal_id);
      expect(project.repository.git("ls-files")).toBe("README.md\na");
      expect(failed).toMatchObject({ status: "checks_failed", evidence: [{ exit_code: 0 }, { exit_code: 1 }] });
      expect(await steeringOf(second.goal_id)).toEqual(["build_test: steered_in_place"]);
      expect(mended).toMatchObject({
        status: "pending",
        base_commit: project.repository.git("rev-parse", "HEAD"),
        files: [{ path: "c" }],
      });
    });

    it("does not check a tree twice", async () => {
      const project = await addProject({ ...ONLY_ONE, target: "candidate" });
      const landed = await land(project, { a: "a" });
      const [promotion] = await proposalsOf((await promote(project)).id);
      expect(landed.evidence).toHaveLength(1);
      expect(promotion.evidence.map(({ output }) => output)).toEqual([landed.evidence[0].output]);
    });

    it("stops a promotion that fails on the target as it is now", async () => {
      const project = await addProject({ test_command: ONLY_ONE.test_command, target: "candidate" });
      const landed = await land(project, { a: "a" }, { settings: { require_tests: true } });
      const theirs = project.repository.commit({ b: "b" });
      const goal = await promote(project);
      expect([goal.status, goal.root.status, project.repository.git("rev-parse", "HEAD")]).toEqual([
        "waiting",
        "blocked",
        theirs,
      ]);
      expect(await candidateOf(project)).toMatchObject({
        proposals: [{ id: landed.id }],
        promotion: { status: "checks_failed" },
      });
      await reins.proposals.drop({ id: landed.id });
      expect((await settled(goal.id)).status).toBe("cancelled");
    });
  });
});

describe("the candidate branch", () => {
  it("collects proposals, and promotion keeps each commit and what reached the target meanwhile", async () => {
    const project = await addProject({ target: "candidate" });
    const { repository } = project;
    const first = await land(project, { a: "a" }, { title: "First" });
    const second = await land(project, { b: "b" }, { title: "Second" });
    expect(second.base_commit).toBe(first.landed_commit);
    expect(repository.git("rev-list", "--count", "HEAD")).toBe("1");
    await land(project, { direct: "d" }, { title: "Direct", settings: { target: "direct" } });
    expect(await candidateOf(project)).toMatchObject({
      commit: second.landed_commit,
      proposals: [{ id: first.id }, { id: second.id }],
    });
    await expect(reins.branches.promote({ id: project.id, commit: first.landed_commit })).rejects.toMatchObject({
      code: "conflict",
    });
    await expect(
      reinsAs(await createActor("reviewer")).branches.promote({ id: project.id, commit: second.landed_commit }),
    ).rejects.toMatchObject({ code: "forbidden" });

    expect((await promote(project)).status).toBe("succeeded");

    expect(repository.git("log", "--format=%s")).toBe("Second\nFirst\nDirect\nStart");
    expect(await candidateOf(project)).toMatchObject({ commit: null, proposals: [], promotion: null });
    expect(await reins.proposals.trace({ commit: repository.git("rev-parse", "HEAD") })).toMatchObject({
      proposal_id: second.id,
    });
  });

  it("moves an unmoved target to the very commit that was named", async () => {
    const project = await addProject({ target: "candidate" });
    const { landed_commit } = await land(project, { a: "a" });
    await promote(project);
    expect(project.repository.git("rev-parse", "HEAD")).toBe(landed_commit);
  });

  it("drops a proposal, and nothing of it travels with work that started from it", async () => {
    const project = await addProject({ target: "candidate" });
    const unwanted = await land(project, { a: "a" });
    await land(project, { b: "b" });
    const inFlight = await propose(project, { c: "c" });
    expect((await reins.proposals.drop({ id: unwanted.id })).status).toBe("reverted");
    await reins.proposals.approve(named(inFlight));
    await quiet();
    await promote(project);
    expect(project.repository.git("log", "--format=", "--name-only")).toBe("c\nb\nREADME.md");
  });

  it("refuses to drop what a later proposal builds on", async () => {
    const project = await addProject({ target: "candidate" });
    const first = await land(project, { a: "one" });
    await land(project, { a: "two" }, { title: "Later" });
    await expect(reins.proposals.drop({ id: first.id })).rejects.toThrow('"Later" builds on');
    expect((await candidateOf(project)).proposals).toHaveLength(2);
  });
});

describe("a revert", () => {
  it("goes through the gate, and keeps later work", async () => {
    const project = await addProject();
    const landed = await land(project, { a: "a" }, { title: "Add a" });
    project.repository.commit({ later: "x" });
    const revert = await reins.proposals.revert({ id: landed.id });
    expect(revert).toMatchObject({
      status: "pending",
      gate: "workspace",
      title: 'Revert "Add a"',
      files: [{ path: "a", status: "deleted" }],
    });
    await expect(reins.proposals.revert({ id: landed.id })).rejects.toThrow("open already");
    await expect(reins.proposals.requestChanges({ ...named(revert), notes: "More." })).rejects.toThrow(
      "No agent wrote",
    );

    await reins.proposals.approve(named(revert));

    expect((await settled(revert.goal_id)).status).toBe("succeeded");
    expect(project.repository.git("ls-files")).toBe("README.md\nlater");
    expect((await reins.proposals.get({ id: landed.id })).status).toBe("reverted");
  });

  it("names the promotion as the thing to revert, when that landed as a whole", async () => {
    const project = await addProject({ target: "candidate" });
    const { id } = await land(project, { "README.md": "ours\n" });
    project.repository.commit({ "README.md": "theirs\n" });
    await promote(project);
    const [conflict] = (await reins.conflicts.list({ project_id: project.id })).items;
    await reins.conflicts.resolve({ id: conflict.id, files: [{ path: "README.md", content: "both\n" }] });
    await quiet();
    await expect(reins.proposals.revert({ id })).rejects.toThrow("Revert the promotion");
    const promotion = await latestProposal(conflict.goal_id);
    expect((await reins.proposals.revert({ id: promotion.id })).files).toMatchObject([{ path: "README.md" }]);
  });

  it("meets a conflict when later work changed the same lines", async () => {
    const project = await addProject();
    const landed = await land(project, { "README.md": "ours\n" });
    project.repository.commit({ "README.md": "theirs\n" });
    await reins.proposals.approve(named(await reins.proposals.revert({ id: landed.id })));
    await quiet();
    const [conflict] = (await reins.conflicts.list({ project_id: project.id })).items;
    expect(conflict).toMatchObject({ kind: "target", can_restart: false });
    await expect(reins.conflicts.restart({ id: conflict.id })).rejects.toThrow("cannot be restarted");
    await reins.conflicts.resolve({ id: conflict.id, files: [{ path: "README.md", take: "proposal" }] });
    await quiet();
    expect(project.repository.git("show", "HEAD:README.md")).toBe("# Test");
    expect((await reins.proposals.get({ id: landed.id })).status).toBe("reverted");
  });
});
