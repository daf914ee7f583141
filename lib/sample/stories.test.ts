import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import path from "node:path";
import { afterEach, beforeEach, describe, expect, it, vi } from "vitest";
import { transact } from "@/lib/platform/db/transact";
import { needsSandbox } from "@/lib/testing/commands";
import { hideSandbox } from "@/lib/testing/no-sandbox";
import { openRepository } from "@/lib/testing/repository";
import {
  createAgent,
  finishedRun,
  latestProposal,
  named,
  proposalsOf,
  quiet,
  reins,
  settled,
  steeringOf,
  withRuntime,
} from "@/lib/testing/runtime";
import { repositoryPath } from "./repository";
import { askAQuestion } from "./stories/ask-a-question";
import { addCapitalize, addPlural } from "./stories/collide-on-candidate";
import { draftThenReview } from "./stories/draft-then-review";
import { MENDED_MODEL } from "./stories/leave-a-placeholder";
import { planThroughGates } from "./stories/plan-through-gates";
import { runACommand } from "./stories/run-a-command";

withRuntime();

afterEach(async () => {
  await reins.sample.remove();
  // A remembered pass would spare the next test its commands.
  await transact((tx) => tx.passedCheck.deleteMany());
  vi.unstubAllEnvs();
});

async function start({ goal }) {
  const { id } = (await reins.goals.list({})).items.find(({ title }) => title === goal.title);
  await reins.goals.start({ id });
  return id;
}

async function land(goalId) {
  await reins.proposals.approve(named(await latestProposal(goalId)));
  expect((await settled(goalId)).status).toBe("succeeded");
}

async function answerOpenQuestion(answer) {
  await quiet();
  const [{ id }] = (await reins.questions.list({ status: "open" })).items;
  await reins.questions.answer({ id, ...answer });
}

describe("with a sandbox", () => {
  beforeEach(needsSandbox);

  it("lands what a command writes, with no model", async () => {
    await reins.sample.load();
    await land(await start(runACommand));
    expect(openRepository(repositoryPath()).git("show", "HEAD:API.md")).toContain("## ordinal(number)");
  });

  it("fixes a real bug, and revises the fix whatever the feedback says", async () => {
    const paid = await createAgent(() => ({ text: "Not free." }));
    await reins.instance.update({ settings: { rubberduck_agent_id: paid.id } });
    const { goal_id } = await reins.sample.load();
    await reins.instance.update({ settings: { rubberduck_agent_id: null } });
    const first = await latestProposal(goal_id);
    expect(first).toMatchObject({ status: "pending", scripted: true, evidence: [{ kind: "test", exit_code: 0 }] });
    expect(first.summary).toContain("every test passed");

    await reins.proposals.requestChanges({ ...named(first), notes: "# Add a guide for contributors\n" });
    const second = await latestProposal(goal_id);
    expect(second.summary).toContain("I am scripted");
    expect(second.files.map(({ blob }) => blob)).not.toEqual(first.files.map(({ blob }) => blob));

    await reins.proposals.requestChanges({ ...named(second), notes: "Again." });
    await land(goal_id);
    const probe = 'import("./src/ordinal.js").then(({ ordinal }) => console.log(ordinal(11), ordinal(21)))';
    expect(execFileSync("node", ["-e", probe], { cwd: repositoryPath(), encoding: "utf8" })).toBe("11th 21st\n");
    expect(paid.requests()).toEqual([]);
  });

  it("lands a plan of depth 2 through agent gates, and then the stories that began before it", async () => {
    const paid = await createAgent(() => ({ text: "Not free." }));
    const settings = { reviewer_agent_id: paid.id, require_build: true, review_plan: true, max_auto_retries: 1 };
    await reins.instance.update({ settings });
    const { goal_id: opening } = await reins.sample.load();
    const asking = await start(askAQuestion);
    await quiet();
    const id = await start(planThroughGates);

    const proposals = await proposalsOf(id);
    expect(await steeringOf(id)).toEqual(["build_test: steered_in_place"]);
    const atTaskGate = proposals.filter(({ gate, status }) => gate === "task" && status === "applied");
    expect(atTaskGate.map(({ approved_by }) => approved_by)).toEqual(Array(5).fill("sample-reviewer (reviewer agent)"));
    expect(proposals.at(-1)).toMatchObject({ gate: "workspace", apply_at: expect.any(String), file_count: 7 });
    await land(id);

    await answerOpenQuestion({ answer: 'In the "issue" tracker.' });
    await land(asking);
    await land(opening);

    expect(readFileSync(path.join(repositoryPath(), "CONTRIBUTING.md"), "utf8")).toContain('In the "issue" tracker.');
    expect(openRepository(repositoryPath()).git("rev-list", "--count", "main")).toBe("4");
    expect(execFileSync("node", ["--test"], { cwd: repositoryPath(), encoding: "utf8" })).toContain("pass 7");
    expect(paid.requests()).toEqual([]);
  });

  it.each([
    ["reconcile", addPlural, addCapitalize],
    ["reconcile", addCapitalize, addPlural],
    ["restart", addPlural, addCapitalize],
  ])("meets a Candidate Conflict, and keeps both changes by %s (%#)", async (way, first, second) => {
    await reins.sample.load();
    const [winner, loser] = [await start(first), await start(second)];
    await land(winner);
    await reins.proposals.approve(named(await latestProposal(loser)));
    await quiet();
    const [conflict] = (await reins.conflicts.list({ goal_id: loser })).items;
    expect(conflict).toMatchObject({ kind: "candidate", paths: ["CHANGELOG.md"], scripted: true });

    await reins.conflicts[way]({ id: conflict.id });
    await land(loser);
    const { commit } = await reins.branches.candidate({ id: "sample" });
    await settled((await reins.branches.promote({ id: "sample", commit })).goal_id);

    const entries = readFileSync(path.join(repositoryPath(), "CHANGELOG.md"), "utf8").match(/(?<=^- Added `)\w+/gm);
    expect(entries.sort()).toEqual(["capitalize", "plural"]);
    expect(execFileSync("node", ["--test"], { cwd: repositoryPath(), encoding: "utf8" })).toContain("pass 5");
  });
});

it("with no sandbox, asks before each command and does not claim tests that were refused", async () => {
  hideSandbox();
  const { goal_id } = await reins.sample.load();

  await answerOpenQuestion({ allow: false });
  await answerOpenQuestion({ allow: true });

  const [{ summary }] = await proposalsOf(goal_id);
  expect(summary).toContain("was not allowed to run");
});

it("gives a verified draft, and a review whose outcome a person attests", async () => {
  await reins.sample.load();
  const { status, units } = await settled(await start(draftThenReview));
  const [draft, review] = await Promise.all(units.map(({ run_ids }) => reins.proofs.get({ id: run_ids[0] })));

  expect(status).toBe("succeeded");
  expect(draft).toMatchObject({ verification: "verified", scripted: true });
  expect(review.checks.filter((check) => check.status !== "pass")).toMatchObject([{ type: "business_outcome" }]);
  const attestation = await reins.proofs.attest({ id: review.run_id, check_id: "useful-to-readers", holds: true });
  expect(attestation.signature_valid).toBe(true);
});

it("runs a simulation that keeps its diff, and says when it is asked for anything else", async () => {
  await reins.sample.load();
  const other = await finishedRun({ agent_id: "sample-coder", input: "Rewrite it in Rust.", project_id: "sample" });

  expect(other).toMatchObject({ changed_files: false, output: expect.stringContaining("not in my script") });
  const simulation = (await reins.runs.list({ agent_id: "sample-coder" })).items.find(
    (run) => run.simulation && run.project_id,
  );
  expect(simulation).toMatchObject({ status: "succeeded", scripted: true, changed_files: true });
});

it("leaves a regression check that passes once the writer has the model it names, and that goes with the sample", async () => {
  await reins.sample.load();
  await quiet();
  const [{ id }] = (await reins.regressionChecks.list({ agent_id: "sample-writer" })).items;
  const { yaml } = await reins.agents.get({ id: "sample-writer" });
  await reins.agents.save({ id: "sample-writer", yaml: yaml.replace("scripted-writer", MENDED_MODEL) });
  await reins.regressionChecks.run({ id });
  await quiet();

  const check = await reins.regressionChecks.get({ id });
  expect(check).toMatchObject({ scripted: true, failing: { verdict: "fail" }, replays: [{ verdict: "pass" }] });
  await reins.sample.remove();
  expect((await reins.regressionChecks.list({})).items).toEqual([]);
});
