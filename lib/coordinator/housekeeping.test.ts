import { expect, it } from "vitest";
import { git } from "@/lib/platform/git/run-git";
import { storeOf } from "@/lib/projects/store";
import { createRepository } from "@/lib/testing/repository";
import {
  addProject,
  call,
  createAgent,
  latestProposal,
  named,
  reins,
  settled,
  startGoal,
  withRuntime,
} from "@/lib/testing/runtime";
import { tidyUp } from "./housekeeping";

withRuntime();

const inDays = (days) => tidyUp(new Date(Date.now() + days * 86_400_000), new AbortController().signal);

it("shortens old logs, and leaves proofs, open goals and unmerged work whole", async () => {
  const repository = createRepository();
  repository.commit({ "long.txt": "A line of text.\n".repeat(500) });
  const project = await addProject({}, repository);
  const replies = [call("read_file", { path: "long.txt" }), call("write_file", { path: "a.txt", content: "a\n" })];
  const agent = await createAgent(({ turn }) => replies[turn] ?? { text: "Done." });
  const start = async () => latestProposal(await startGoal({ project_id: project.id, agent_id: agent.id }));
  const [rejected, open] = [await start(), await start()];
  await reins.proposals.reject(named(rejected));
  const logSize = async ({ run_ids: [id] }) => (await reins.runs.steps({ id })).items[2].content.text.length;
  const [whole, proof] = [await logSize(open), await reins.proofs.get({ id: rejected.run_ids[0] })];

  await inDays(89);
  expect(await logSize(rejected)).toBe(whole);
  await inDays(91);
  expect(await logSize(rejected)).toBeLessThan(2200);
  expect(await logSize(open)).toBe(whole);
  expect(await reins.proofs.get({ id: rejected.run_ids[0] })).toEqual(proof);

  const gitDir = storeOf(project.id);
  expect(await git(["count-objects"], { gitDir })).toMatch(/^0 objects/);
  expect(await git(["show", `${rejected.commit}:a.txt`], { gitDir })).toBe("a");
  await reins.proposals.approve(named(open));
  expect((await settled(open.goal_id)).status).toBe("succeeded");
});
