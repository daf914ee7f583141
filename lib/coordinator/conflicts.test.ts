import { describe, expect, it } from "vitest";
import { createRepository } from "@/lib/testing/repository";
import {
  addProject,
  createAgent,
  inOrder,
  latestProposal,
  named,
  proposalsOf,
  propose,
  quiet,
  reins,
  settled,
  startGoal,
  withRuntime,
  writes,
} from "@/lib/testing/runtime";

withRuntime();

const FILE = "shared.txt";

/** Writes "ours" at first, and something else once it has been restarted with notes. */
const loserScript = writes((brief) => ({
  [FILE]: brief.includes("Add to theirs") ? "restarted\n" : "ours\n",
  "extra.txt": "extra\n",
}));

async function approveAll(projectId) {
  for (;;) {
    await quiet();
    const [pending] = (await reins.proposals.list({ project_id: projectId, status: "pending" })).items.reverse();
    if (!pending) {
      return;
    }
    await reins.proposals.approve(named(pending));
  }
}

const arrange = {
  async task(project, agent) {
    const winner = await createAgent(writes({ [FILE]: "theirs\n" }));
    const after = await createAgent(inOrder({ text: "Seen." }));
    const tasks = [
      { id: "winner", prompt: "Win.", agent_id: winner.id },
      { id: "loser", prompt: "Lose.", agent_id: agent.id },
      { id: "after", prompt: "Follow.", agent_id: after.id, depends_on: ["loser"] },
    ];
    const proposals = await proposalsOf(await startGoal({ project_id: project.id, tasks }));
    await reins.proposals.approve(named(proposals.find(({ title }) => title === "winner")));
  },
  async candidate(project, agent) {
    await propose(project, { [FILE]: "theirs\n" });
    await startGoal({ project_id: project.id, agent_id: agent.id });
  },
  async target(project, agent) {
    await settled(await startGoal({ project_id: project.id, agent_id: agent.id }));
    project.repository.commit({ [FILE]: "theirs\n" });
  },
};

async function conflicted(kind, settings = {}) {
  const project = await addProject(
    { target: kind === "candidate" ? "candidate" : "direct", ...settings },
    createRepository({ [FILE]: "base\n" }),
  );
  const agent = await createAgent(loserScript);
  await arrange[kind](project, agent);
  await approveAll(project.id);
  const [conflict] = (await reins.conflicts.list({ project_id: project.id })).items;
  /** Takes everything through to the target, and reads a file there. */
  const outcome = async (file = FILE) => {
    await approveAll(project.id);
    const { commit } = await reins.branches.candidate({ id: project.id });
    await (commit && reins.branches.promote({ id: project.id, commit }));
    expect((await settled(conflict.goal_id)).status).toBe("succeeded");
    return project.repository.git("show", `HEAD:${file}`);
  };
  return {
    project,
    conflict,
    id: conflict.id,
    agent,
    outcome,
    loser: () => reins.proposals.get({ id: conflict.proposal_id }),
  };
}

describe.each(["task", "candidate", "target"])("a %s conflict", (kind) => {
  it("is reconciled by a new unit, whose result meets the gate", async () => {
    const reconciler = await createAgent(writes({ [FILE]: "both\n" }));
    const { conflict, id, outcome } = await conflicted(kind, { reconciler_agent_id: reconciler.id });
    expect(conflict).toMatchObject({ kind, status: "open", paths: [FILE] });
    expect((await reins.inbox.list({})).items).toContainEqual(
      expect.objectContaining({ kind: "conflict", url: `/conflicts/${id}` }),
    );

    const { unit_id } = await reins.conflicts.reconcile({ id, notes: "Keep both." });

    expect(await latestProposal(conflict.goal_id)).toMatchObject({
      status: "pending",
      unit_id,
      run_ids: [expect.any(String), expect.any(String)],
    });
    expect(reconciler.requests()[0].messages[0].text).toMatch(/Keep both\.[\s\S]*\+ours[\s\S]*\+theirs/);
    expect([await outcome(), await outcome("extra.txt")]).toEqual(["both", "extra"]);
    expect((await reins.conflicts.get({ id })).status).toBe("resolved");
  });

  it("is restarted from a clean snapshot, with only the notes added", async () => {
    const { conflict, id, agent, outcome, loser } = await conflicted(kind);
    await reins.conflicts.restart({ id, notes: "Add to theirs." });
    expect((await latestProposal(conflict.goal_id)).base_commit).toBe(conflict.branch_commit);
    const [first, , again] = agent.requests().map((request) => request.messages);
    expect(again).toEqual([{ role: "user", text: `${first[0].text}\n\nFeedback from a person:\n\nAdd to theirs.` }]);
    expect([(await loser()).status, await outcome()]).toEqual(["rejected", "restarted"]);
  });

  it("is resolved by hand, with no new unit, and no other way can follow", async () => {
    const { conflict, id, outcome, loser } = await conflicted(kind);
    const before = (await settled(conflict.goal_id)).units.length;
    const file = await reins.conflicts.file({ id, path: FILE });
    expect(file).toMatchObject({
      base: { text: "base\n" },
      branch: { text: "theirs\n" },
      proposal: { text: "ours\n" },
    });
    await expect(reins.conflicts.resolve({ id, files: [{ path: FILE, content: file.merged }] })).rejects.toThrow(
      "conflict markers",
    );
    await expect(reins.conflicts.resolve({ id, files: [] })).rejects.toThrow(`left: ${FILE}`);

    await reins.conflicts.resolve({ id, files: [{ path: FILE, content: "by hand\n" }] });

    await expect(reins.conflicts.restart({ id })).rejects.toThrow("Only one way");
    await expect(reins.conflicts.reconcile({ id })).rejects.toThrow("Only one way");
    await quiet();
    expect(await loser()).toMatchObject({ status: "superseded", revisions: [{}, { status: "applied" }] });
    expect([await outcome(), await outcome("extra.txt")]).toEqual(["by hand", "extra"]);
    expect((await settled(conflict.goal_id)).units).toHaveLength(before);
  });
});

describe("a reconciliation", () => {
  it("waits to be started when no reconciler is set", async () => {
    const { conflict, id, outcome } = await conflicted("target");
    const { unit_id } = await reins.conflicts.reconcile({ id });
    expect(await settled(conflict.goal_id)).toMatchObject({
      status: "waiting",
      root: { id: unit_id, status: "pending" },
    });
    await reins.units.start({ id: unit_id, agent_id: (await createAgent(writes({ [FILE]: "both\n" }))).id });
    expect(await outcome()).toBe("both");
  });

  it("that conflicts in turn is restarted as the first task, with only the new notes added", async () => {
    const reconciler = await createAgent(writes({ [FILE]: "both\n" }));
    const { project, conflict, id, agent, outcome } = await conflicted("target", {
      reconciler_agent_id: reconciler.id,
    });
    await reins.conflicts.reconcile({ id, notes: "Keep both." });
    await quiet();
    project.repository.commit({ [FILE]: "newer\n" });
    await approveAll(project.id);
    const [second] = (await reins.conflicts.list({ goal_id: conflict.goal_id, status: "open" })).items;
    await reins.conflicts.restart({ id: second.id, notes: "Add to theirs." });
    expect(await outcome()).toBe("restarted");
    const [first, , again] = agent.requests().map((request) => request.messages);
    expect(again).toEqual([{ role: "user", text: `${first[0].text}\n\nFeedback from a person:\n\nAdd to theirs.` }]);
  });

  it("that changes nothing needs a person, since a conflict can leave no marker", async () => {
    const reconciler = await createAgent(inOrder({ text: "All settled." }));
    const project = await addProject({ reconciler_agent_id: reconciler.id }, createRepository({ image: "\0base" }));
    const { goal_id } = await propose(project, { image: "\0ours", extra: "extra" });
    project.repository.commit({ image: "\0theirs" });
    await approveAll(project.id);
    await reins.conflicts.reconcile({ id: (await reins.conflicts.list({ goal_id })).items[0].id });
    expect((await latestProposal(goal_id)).needs_person).toContain("changed no file");
  });

  it("that leaves markers never reaches review", async () => {
    const reconciler = await createAgent(inOrder({ text: "All settled." }));
    const { conflict, id } = await conflicted("target", { reconciler_agent_id: reconciler.id });
    await reins.conflicts.reconcile({ id });
    const statuses = (await proposalsOf(conflict.goal_id)).map((proposal) => proposal.status);
    expect(statuses).toEqual(["superseded", "checks_failed", "checks_failed", "checks_failed"]);
  });
});

it("restarts every task of a team whose combined work conflicts", async () => {
  const project = await addProject({}, createRepository({ [FILE]: "base\n" }));
  const agent = await createAgent(loserScript);
  const id = await startGoal({ project_id: project.id, tasks: [{ id: "only", prompt: "Write.", agent_id: agent.id }] });
  await quiet();
  project.repository.commit({ [FILE]: "theirs\n" });
  await approveAll(project.id);
  await reins.conflicts.restart({
    id: (await reins.conflicts.list({ goal_id: id })).items[0].id,
    notes: "Add to theirs.",
  });
  await approveAll(project.id);
  expect(project.repository.git("show", `HEAD:${FILE}`)).toBe("restarted");
  expect(project.repository.git("log", "-1", "--format=%(trailers:key=Reins-Run)").split("\n")).toHaveLength(1);
});

describe("other shapes of conflict", () => {
  const LONG = Array.from({ length: 30 }, (_, index) => `line ${index}\n`).join("");
  const bytes = (last) => Buffer.from([0, 255, last]);

  it.each([
    [
      "delete/modify",
      { old: `${LONG}more\n` },
      (repo) => repo.git("rm", "old"),
      [{ path: "old", content: null }],
      "image",
    ],
    [
      "add/add",
      { added: "ours\n" },
      (repo) => repo.write({ added: "theirs\n" }),
      [{ path: "added", take: "proposal" }],
      "added image old",
    ],
    [
      "rename/modify",
      { old: LONG.replace("line 0", "ours") },
      (repo) => [repo.git("mv", "old", "new"), repo.write({ new: LONG.replace("line 0", "theirs") })],
      [{ path: "new", content: "both\n" }],
      "image new",
    ],
    [
      "binary",
      { image: "\0ours" },
      (repo) => repo.write({ image: bytes(2) }),
      [{ path: "image", take: "proposal" }],
      "image old",
    ],
  ])("%s", async (shape, ours, theirs, files, listing) => {
    const project = await addProject({}, createRepository({ old: LONG, image: bytes(1) }));
    const { goal_id } = await propose(project, ours);
    theirs(project.repository);
    project.repository.commit();
    await approveAll(project.id);
    const [{ id, paths }] = (await reins.conflicts.list({ goal_id })).items;
    expect(paths).toEqual(files.map((file) => file.path));
    expect((await reins.conflicts.file({ id, path: paths[0] })).editable).toBe(shape !== "binary");
    await reins.conflicts.resolve({ id, files });
    expect((await settled(goal_id)).status).toBe("succeeded");
    expect(project.repository.git("ls-files").replaceAll("\n", " ")).toBe(listing);
  });

  it.each([
    ["branch", "part"],
    ["proposal", "part/inner"],
  ])("a file against a folder keeps its own name, taking the %s", async (take, listing) => {
    const project = await addProject({}, createRepository({ "part/inner": LONG }));
    const { goal_id } = await propose(project, { "part/inner": "ours\n" });
    project.repository.git("rm", "-r", "part");
    project.repository.commit({ part: "a file now\n" });
    await approveAll(project.id);
    const [{ id, paths }] = (await reins.conflicts.list({ goal_id })).items;
    const keepingBoth = paths.map((path) => ({ path, content: "kept\n" }));
    await expect(reins.conflicts.resolve({ id, files: keepingBoth })).rejects.toThrow('the file "part"');
    await reins.conflicts.resolve({ id, files: paths.map((path) => ({ path, take })) });
    expect((await settled(goal_id)).status).toBe("succeeded");
    expect(project.repository.git("ls-files")).toBe(listing);
  });
});
