import { describe, expect, test } from "vitest";
import { stringify } from "yaml";
import { limits } from "@/lib/base/limits";
import { verifyRecords } from "@/lib/cli/verify-file";
import { readRecords } from "@/lib/cli/verify-records";
import { db } from "@/lib/platform/db/connection";
import { transact } from "@/lib/platform/db/transact";
import { sandboxStatus } from "@/lib/platform/process/sandbox";
import { exportProof } from "@/lib/proofs/export-proofs";
import { createActor } from "@/lib/testing/database";
import {
  addProject,
  call,
  createAgent,
  finishedRun,
  gated,
  latestProposal,
  named,
  quiet,
  reins,
  reinsAs,
  type Script,
  startGoal,
  until,
  verdict,
  withRuntime,
  writes,
} from "@/lib/testing/runtime";
import { drawFromRun } from "./draw-checks";

withRuntime();

const sandboxed = (await sandboxStatus()).available;
const checks = reins.regressionChecks;

const signed = { id: "signed", type: "output_contains", value: "Regards" } as const;
const mission = { acceptance: [signed] };

/** Forgets to sign a refund, unless its instructions say to take care. */
const clerk: Script = ({ system, messages }) => ({
  text: system.includes("careful") || !messages[0]?.text.includes("refund") ? "Done. Regards" : "Done.",
});

async function checksOf(agent_id: string) {
  await quiet();
  return (await checks.list({ agent_id, limit: 200 })).items.reverse();
}

async function save(id: string, definition: object) {
  await reins.agents.save({ id, yaml: stringify({ id, llm: { provider: id, model: id }, ...definition }) });
}

async function snapshot(id: string, definition: object) {
  await save(id, definition);
  return reins.agents.snapshot({ id });
}

async function failedOnce(script = clerk, definition: Record<string, unknown> = { mission }) {
  const agent = await createAgent(script, definition);
  const run = await finishedRun({ agent_id: agent.id, input: "Answer the refund." });
  const [check] = await checksOf(agent.id);
  return { agent, run, check, id: check?.id };
}

async function read(id: string) {
  await quiet();
  return checks.get({ id });
}

async function standing(id: string) {
  await quiet();
  const { passing, failing, pending } = await checks.ofRelease({ id });
  return { passing, failing, pending };
}

async function inboxOf(agentId: string) {
  await quiet();
  return (await reins.inbox.list({})).items.filter(
    ({ kind, reason }) => kind === "regression" && reason.includes(agentId),
  );
}

test("a failure becomes a check that stops the next bad release, even one that drops it from its mission", async () => {
  const { agent, id } = await failedOnce();
  const stable = await snapshot(agent.id, { system_prompt: "Be careful.", mission });
  await reins.releases.promote({ id: stable.id, override_reason: "The first release." });
  await checks.accept({ id });

  async function prepare(definition: object) {
    const release = await snapshot(agent.id, definition);
    await reins.releases.simulate({ id: release.id, input: "Say hello." });
    await quiet();
    await reins.releases.candidateRun({ id: release.id, input: "Say hello." });
    await quiet();
    return release.id;
  }

  const lenient = { acceptance: [{ type: "output_contains", value: "Done" }] };
  const bad = await prepare({ system_prompt: "Be quick.", mission: lenient });
  await expect(reins.releases.canary({ id: bad })).rejects.toThrow(/regression check, and fails 1/);
  const [replay] = (await read(id)).replays;
  expect(await reins.runs.get({ id: replay.run_id })).toMatchObject({ status: "succeeded", simulation: true });

  const good = await prepare({ system_prompt: "Be quick and careful.", mission: lenient });
  expect(await reins.releases.canary({ id: good })).toMatchObject({ stage: "canary" });
  await checks.run({ id });
  expect((await read(id)).replays.map(({ verdict }) => verdict)).toEqual(["pass", "pass", "fail"]);
  expect(await db().draw.count({ where: { agentId: agent.id } })).toBe(0);
  expect(await checksOf(agent.id)).toHaveLength(1);
});

test("a replay's verdict is signed beside its proof, though its own mission passes it", async () => {
  const { agent, id } = await failedOnce();
  await save(agent.id, { mission: { acceptance: [{ type: "output_contains", value: "Done" }] } });
  await checks.run({ id });
  const { run_id } = (await read(id)).replays[0];
  const proof = await reins.proofs.get({ id: run_id });
  expect(proof).toMatchObject({
    verification: "verified",
    replay: { verdict: "fail", regression_check_id: id, proof_hash: proof.hash, signature_valid: true },
  });
  const verify = (text) => verifyRecords(readRecords(text.split("\n")), { key: null, knownHashes: [] });
  const exported = await new Response(await exportProof(run_id)).text();
  expect(await verify(exported)).toMatchObject({ audit: { attestations: 1 }, faults: { count: 0 } });
  const forged = JSON.stringify({ ...proof, replay: { ...proof.replay, verdict: "pass" } });
  expect((await verify(forged)).faults.kept).toEqual([expect.stringContaining("outside its envelope, in replay")]);
});

test("a reviewer's check is named for the work under review, and is replayed as a review", async () => {
  const { id: reviewer_agent_id } = await createAgent(
    ({ system }) => (system.includes("careful") ? verdict("approve") : call("list_files", { pattern: "*" })),
    { max_turns: 1 },
  );
  const { id: agent_id } = await createAgent(writes({ "a.txt": "a\n" }));
  const settings = { reviewer_agent_id, workspace_review_policy: "agent_approval" } as const;
  await startGoal({ title: "Add a file", project_id: (await addProject()).id, agent_id, settings });
  const [{ id, title }] = await checksOf(reviewer_agent_id);
  await save(reviewer_agent_id, { system_prompt: "Be careful." });

  expect(title).toBe("Review: Add a file");
  expect(await checks.run({ id })).toMatchObject({ role: "reviewer" });
  expect((await read(id)).replays).toMatchObject([{ verdict: "pass" }]);
});

describe("what yields a check", () => {
  test("a failed check does, with only what failed, and duplicates fold into it for good", async () => {
    const both = { acceptance: [{ type: "output_contains", value: "Done" }, signed] };
    const { agent, run, check, id } = await failedOnce(clerk, { mission: both });
    expect(check).toMatchObject({ status: "pending", cause: "failed_check", input: run.input, run_id: run.id });
    expect(check.expectation).toEqual({ acceptance: [signed], limits: {} });
    expect((await read(id)).failing).toMatchObject({ verdict: "fail", findings: [{ actual: "Not found" }] });

    await checks.edit({ id, input: "Answer this refund." });
    await checks.reject({ id });
    await save(agent.id, { mission: { acceptance: [{ ...signed, id: "renamed" }] } });
    await finishedRun({ agent_id: agent.id, input: run.input });
    await drawFromRun({ runId: run.id });
    expect(await checksOf(agent.id)).toMatchObject([{ id, status: "rejected", occurrences: 2 }]);
  });

  test("an agent's pending checks are one item in the inbox, and stop at their limit", async () => {
    const { agent, run, id } = await failedOnce();
    expect(await inboxOf(agent.id)).toMatchObject([{ url: `/regression-checks/${id}`, cost_usd: run.cost_usd }]);
    const row = await db().regressionCheck.findUniqueOrThrow({ where: { id } });
    const copies = Array.from({ length: limits.checksPerAgent - 2 }, (_, index) => ({ ...row, id: `${id}${index}` }));
    await transact((tx) => tx.regressionCheck.createMany({ data: copies }));
    await finishedRun({ agent_id: agent.id, input: "A second refund." });
    await finishedRun({ agent_id: agent.id, input: "A third refund." });
    expect(await inboxOf(agent.id)).toMatchObject([{ title: `200 regression checks of ${agent.id}` }]);
  });

  const looping: Script = ({ turn }) => (turn < 3 ? call("list_files", {}) : { text: "Done." });

  test.each([
    [{ mission: { limits: { allowed_tools: [] } } }, { allowed_tools: [] }],
    [{ mission: { limits: { max_cost_usd: 0.00001 } } }, { max_cost_usd: 0.00001 }],
    [{ max_turns: 2 }, { max_turns: 2 }],
  ])("a broken limit does, and lifting it does not pass the check: %j", async (definition, broken) => {
    const { agent, check, id } = await failedOnce(looping, definition);
    expect(check).toMatchObject({ cause: "broken_limit", expectation: { acceptance: [], limits: broken } });
    await save(agent.id, {});
    await checks.run({ id });
    expect((await read(id)).replays).toMatchObject([{ verdict: "fail", findings: [{ status: "fail" }] }]);
  });

  test("a simulation does not, nor a run that a provider or a budget stopped", async () => {
    expect((await failedOnce(() => ({ status: 400 }))).check).toBeUndefined();
    const { agent, run, check } = await failedOnce(clerk, { mission, max_daily_cost_usd: 0.00001 });
    expect([run.failure, check]).toEqual(["budget", undefined]);
    await save(agent.id, { mission });
    expect(await finishedRun({ agent_id: agent.id, input: "A refund.", simulation: true })).toMatchObject({
      failure: "checks",
    });
    expect(await checksOf(agent.id)).toEqual([]);
  });

  test.runIf(sandboxed)("a failed required test does, and its command runs on each replay's files", async () => {
    const project = await addProject({ test_command: "grep -q right answer.txt", require_tests: true });
    const agent = await createAgent((request) =>
      writes({ "answer.txt": request.system.includes("careful") ? "right" : "wrong" })(request),
    );
    const proposal = await latestProposal(await startGoal({ project_id: project.id, agent_id: agent.id }));
    const found = await checksOf(agent.id);
    const expectation = { acceptance: [{ type: "command_succeeds", command: "grep -q right answer.txt" }] };
    expect(found).toMatchObject([{ cause: "required_check", base_commit: proposal.base_commit, expectation }]);

    const [{ id }] = found;
    await checks.run({ id });
    await quiet();
    await save(agent.id, { system_prompt: "Be careful." });
    await checks.run({ id });
    const { replays } = await read(id);
    expect(replays.map(({ findings }) => findings[0].actual)).toEqual(["It exited with 0", "It exited with 1"]);
  });

  test("a rejected team's proposal gives each task a draft, which must be completed before it is accepted", async () => {
    const project = await addProject();
    const agents = [await createAgent(writes({ "a.txt": "a" })), await createAgent(writes({ "b.txt": "b" }))];
    const tasks = agents.map(({ id }, index) => ({
      id: `t${index}`,
      title: `Part ${index}`,
      agent_id: id,
      prompt: "Go.",
    }));
    const goalId = await startGoal({ project_id: project.id, tasks });
    for (const _task of tasks) {
      await quiet();
      const { items } = await reins.proposals.list({ goal_id: goalId, status: "pending" });
      await reins.proposals.approve(named(items[0]));
    }
    await reins.proposals.reject({ ...named(await latestProposal(goalId)), notes: "Not what was asked." });
    const [[first], [second]] = [await checksOf(agents[0].id), await checksOf(agents[1].id)];
    expect([first.title, second.title]).toEqual(["Part 0", "Part 1"]);
    expect(first.reason).toMatch(/Not what was asked\.\n.* 2 tasks/);

    const { id } = first;
    await expect(checks.accept({ id })).rejects.toThrow(/nothing that Reins can judge/);
    await checks.edit({ id, expectation: { acceptance: [signed] } });
    expect((await read(id)).failing).toMatchObject({ run_id: first.run_id, verdict: "fail" });
    expect(await checks.accept({ id })).toMatchObject({ status: "accepted" });
  });

  test("a revert does, and has an item of its own in the inbox", async () => {
    const project = await addProject();
    const write = writes({ "a.txt": "a" });
    const script: Script = (request) => (request.tools.length > 1 ? write(request) : { text: "No." });
    const { agent } = await failedOnce(script, { mission: { acceptance: [{ ...signed, value: "Done" }] } });
    const proposal = await latestProposal(await startGoal({ project_id: project.id, agent_id: agent.id }));
    await reins.proposals.approve(named(proposal));
    await quiet();
    await reins.proposals.approve(named(await reins.proposals.revert({ id: proposal.id })));
    const [, check] = await checksOf(agent.id);
    expect(check).toMatchObject({ cause: "reverted", proposal_id: proposal.id, base_commit: proposal.base_commit });
    expect((await inboxOf(agent.id)).map(({ title }) => title)).toEqual(["Answer the refund.", "Reverted: Test goal"]);
  });
});

describe("evidence", () => {
  test("comes from the newest open release, or the one named, or else the saved definition", async () => {
    const { agent, run, id } = await failedOnce();
    expect(await checks.run({ id })).toMatchObject({ revision: run.revision, input: run.input, simulation: true });
    const older = await snapshot(agent.id, { system_prompt: "Be quick." });
    const newer = await snapshot(agent.id, { system_prompt: "Be careful." });
    await save(agent.id, { system_prompt: "Unreleased." });
    await checks.run({ id, release_id: older.id });
    await checks.run({ id });
    expect((await read(id)).replays).toMatchObject([
      { verdict: "pass", release: { id: newer.id } },
      { verdict: "fail", release: { id: older.id } },
      { verdict: "fail", release: null },
    ]);
    const foreign = await reins.agents.snapshot({ id: (await createAgent(clerk)).id });
    await expect(checks.run({ id, release_id: foreign.id })).rejects.toThrow(/^release_id/);
  });

  test("is voided by a new input or expectation, and not by a new title", async () => {
    const { agent, check, id } = await failedOnce();
    const release = await snapshot(agent.id, { system_prompt: "Be careful." });
    await reins.releases.simulate({ id: release.id, input: "Say hello." });
    await quiet();
    await checks.accept({ id });
    expect(await standing(release.id)).toEqual({ passing: 1, failing: 0, pending: 0 });
    const renamed = await checks.edit({
      id,
      title: "Sign refunds",
      input: check.input,
      expectation: check.expectation,
    });
    expect(renamed).toMatchObject({ version: 1, replays: [{ verdict: "pass" }] });

    await checks.edit({ id, expectation: { acceptance: [{ ...signed, value: "Sorry" }] } });
    expect(await standing(release.id)).toEqual({ passing: 0, failing: 1, pending: 0 });
    expect(await read(id)).toMatchObject({
      failing: { findings: [{ expected: expect.stringContaining("Sorry") }] },
      replays: [{}],
    });

    await checks.edit({ id, input: "Another refund." });
    const { failing, replays } = await read(id);
    expect([failing, replays.length]).toEqual([null, 1]);
    expect(await reins.runs.get({ id: replays[0].run_id })).toMatchObject({ input: "Another refund." });
    await expect(checks.reject({ id, version: 0 })).rejects.toThrow(/edited since/);
  });

  test("that is under way is asked for once, and is cancelled by an edit", async () => {
    const held = gated(clerk);
    const { agent, id } = await failedOnce((request) => (request.system ? held.script(request) : clerk(request)));
    await save(agent.id, { system_prompt: "Be careful." });
    const run = await checks.run({ id });
    await until(() => agent.requests().length === 2);
    expect((await checks.run({ id })).id).toBe(run.id);
    await checks.edit({ id, input: "Another refund." });
    held.open();
    expect((await read(id)).replays).toEqual([]);
    expect(await reins.runs.get({ id: run.id })).toMatchObject({ status: "cancelled" });
  });

  test("that a freeze or a provider kept from being judged is pending until it is replayed again", async () => {
    let down = false;
    const { agent, id } = await failedOnce((request) => (down ? { status: 400 } : clerk(request)));
    const release = await snapshot(agent.id, { system_prompt: "Be careful." });
    await reins.releases.simulate({ id: release.id, input: "Say hello." });
    await quiet();
    await reins.agents.freeze({ id: agent.id });
    await checks.accept({ id });
    await expect(checks.replay({ id: release.id })).rejects.toThrow(/frozen/);

    down = true;
    await reins.agents.unfreeze({ id: agent.id });
    expect(await standing(release.id)).toEqual({ passing: 0, failing: 0, pending: 1 });
    down = false;
    await checks.replay({ id: release.id });
    expect(await standing(release.id)).toEqual({ passing: 1, failing: 0, pending: 0 });
    await checks.reject({ id });
    expect(await checks.ofRelease({ id: release.id })).toMatchObject({ total: 0 });
  });
});

test("an edit that could not be judged is refused, and only a reviewer decides", async () => {
  const { check, id } = await failedOnce();
  const refusals = [
    [{ type: "business_outcome", claim: "They were glad." }, /acceptance\[0\]\.type: Only a person/],
    [{ type: "command_succeeds", command: "true" }, /acceptance\[0\]\.type: This check has no project/],
    [{ type: "output_regex", value: "(" }, /^expectation\.acceptance\[0\]\.value: This is not an RE2/],
  ] as const;
  for (const [part, message] of refusals) {
    await expect(checks.edit({ id, expectation: { acceptance: [part] } })).rejects.toThrow(message);
  }
  await expect(checks.edit({ id, base_commit: "a".repeat(40) })).rejects.toThrow(/^base_commit/);
  expect(await checks.get({ id })).toMatchObject(check);

  const manager = reinsAs(await createActor("release_manager")).regressionChecks;
  await expect(manager.accept({ id })).rejects.toThrow(/reviewer/);
  await manager.run({ id });
  await checks.accept({ id });
  await expect(checks.accept({ id })).rejects.toThrow("Test admin has accepted this check already");
  await expect(checks.edit({ id, expectation: {} })).rejects.toThrow(/An accepted check needs one/);
});
