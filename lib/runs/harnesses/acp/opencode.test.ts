import { beforeEach, expect, onTestFinished, test } from "vitest";
import { stringify } from "yaml";
import { needsSandbox } from "@/lib/testing/commands";
import { startModelServer } from "@/lib/testing/model-server";
import { hasOpenCode, openCodeOn } from "@/lib/testing/opencode";
import { createRepository } from "@/lib/testing/repository";
import {
  addProject,
  call,
  named,
  proposalsOf,
  reins,
  settled,
  startGoal,
  steeringOf,
  withRuntime,
} from "@/lib/testing/runtime";

withRuntime();
beforeEach(needsSandbox);

const KEY = "a-key-for-the-scripted-model";

function coder({ tools, messages }) {
  const last = messages.at(-1);
  if (tools.length === 0) {
    return { text: "A title" };
  }
  if (last.role === "tool") {
    return { text: "Wrote the answer." };
  }
  if (last.text.includes("Explain it")) {
    return call("bash", { command: "echo 'Six times seven.' > why.txt", description: "Explain" });
  }
  return call("write", { filePath: "answer.txt", content: last.text.includes("Expected 42") ? "42\n" : "41\n" });
}

test.skipIf(!hasOpenCode)(
  "the real OpenCode takes a goal through a failing test gate and a steer to a landed commit",
  { timeout: 180_000 },
  async () => {
    const model = await startModelServer(coder);
    onTestFinished(model.close);
    await reins.agents.save({ id: "opencode", yaml: stringify({ id: "opencode", harness: openCodeOn(model.url) }) });
    const allowed_hosts = [new URL(model.url).host];
    await reins.harnesses.changeGrant({ id: "opencode", credentials: { MODEL_KEY: KEY }, allowed_hosts });
    const project = await addProject(
      { require_tests: true, test_command: "sh test.sh" },
      createRepository({ "test.sh": "grep -qx 42 answer.txt || { echo Expected 42; exit 1; }\n" }),
    );
    const goal = await startGoal({ project_id: project.id, agent_id: "opencode" });
    const proposals = async (count) => {
      const listed = async () => (await reins.proposals.list({ goal_id: goal })).items.length;
      await expect.poll(listed, { timeout: 100_000 }).toBe(count);
      return proposalsOf(goal);
    };

    const [failed, mended] = await proposals(2);
    expect(failed.evidence).toMatchObject([{ exit_code: 1 }]);
    expect(mended).toMatchObject({ status: "pending", evidence: [{ exit_code: 0 }] });
    await reins.proposals.requestChanges({ ...named(mended), notes: "Explain it." });
    await reins.proposals.approve(named((await proposals(3))[2]));

    const { status, units } = await settled(goal);
    expect(status).toBe("succeeded");
    expect(project.repository.git("show", "main:answer.txt", "main:why.txt")).toBe("42\nSix times seven.");
    expect(project.repository.git("ls-tree", "--name-only", "main").split("\n")).toHaveLength(3);
    expect(await steeringOf(goal)).toEqual(["build_test: steered_in_place", "human: steered_in_place"]);

    const last = model.requests.findLast(({ tools }) => tools.length > 0);
    expect(last.messages.filter(({ role }) => role === "user")).toHaveLength(3);
    expect(last.headers.authorization).toBe(`Bearer ${KEY}`);
    expect(await reins.proofs.get({ id: units[0].run_ids.at(-1) })).toMatchObject({
      output: "Wrote the answer.",
      cost_usd: null,
      harness: { kind: "acp", reported_cost_usd: expect.any(Number) },
      calls: [{ tool: "edit_file" }, { tool: "edit_file" }, { tool: "shell", inherited: false }],
    });
  },
);
