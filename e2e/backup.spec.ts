import { expect, test } from "@playwright/test";
import { createRepository, scratchFolder } from "@/lib/testing/repository";
import { startServer } from "@/lib/testing/server";
import { reins, verifiedChain } from "./keeping-fixture";

test("a backup taken while serving comes back in an empty folder, with its proofs and its unmerged work", async () => {
  const [repository, backup, dataDir] = [createRepository(), scratchFolder(), scratchFolder()];
  const first = await startServer();
  await first.api.post("/projects", { id: "project", repository: repository.path });
  await first.api.put("/agents/touch", { yaml: "id: touch\nharness: {kind: command, command: [touch, kept.txt]}" });
  const goal = await first.api.post("/goals", {
    title: "Touch",
    objective: "A file.",
    project_id: "project",
    agent_id: "touch",
  });
  await first.api.post(`/goals/${goal.id}/start`);
  await expect.poll(async () => (await first.api.get(`/goals/${goal.id}`)).status).toBe("waiting");
  const chain = await verifiedChain(first);
  await reins({ REINS_DATA_DIR: first.dataDir }, "backup", backup);
  await first.kill();

  await reins({ REINS_DATA_DIR: dataDir }, "restore", backup);
  const { api, ...second } = await startServer({ dataDir });
  expect(await verifiedChain(second)).toEqual(chain);
  const [{ id, commit }] = (await api.get("/proposals")).items;
  await api.post(`/proposals/${id}/approve`, { commit });
  await expect.poll(() => repository.git("ls-tree", "--name-only", "main")).toContain("kept.txt");
  await second.stop();
});
