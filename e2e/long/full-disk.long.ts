import { execFileSync } from "node:child_process";
import { rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "@playwright/test";
import { startModelServer } from "@/lib/testing/model-server";
import { createRepository, scratchFolder } from "@/lib/testing/repository";
import { startServer } from "@/lib/testing/server";

const DISK_MB = 64;

test("a full disk refuses new work, loses none, and lets it go on once there is room", async () => {
  test.skip(process.getuid?.() !== 0, "Mounting a small disk needs root.");
  const dataDir = scratchFolder();
  execFileSync("mount", ["-t", "tmpfs", "-o", `size=${DISK_MB}m`, "tmpfs", dataDir]);
  const filler = path.join(dataDir, "filler");
  const models = await startModelServer(({ turn }) => {
    if (turn === 1 && models.requests.length === 2) {
      expect(() => writeFileSync(filler, Buffer.alloc(DISK_MB * 2 ** 20))).toThrow("ENOSPC");
    }
    // Longer than the room that the database's log has in hand.
    const content = `${turn}\n`.repeat(turn === 1 ? 2_500_000 : 1);
    return turn < 2
      ? { toolCalls: [{ name: "write_file", input: { path: `${turn}.txt`, content } }] }
      : { text: "Done." };
  });
  const server = await startServer({ dataDir });
  try {
    const { api } = server;
    const prices = { any: { input_per_mtok: 0, output_per_mtok: 0 } };
    await api.post("/providers", { id: "test", kind: "openai_compatible", base_url: models.url, prices });
    await api.put("/agents/coder", { yaml: "id: coder\nllm: {provider: test, model: any}" });
    await api.post("/projects", { id: "project", repository: createRepository().path });
    const goal = { title: "Write", objective: "Files.", project_id: "project", agent_id: "coder" };
    const { id } = await api.post("/goals", goal);
    await api.post(`/goals/${id}/start`);
    await expect.poll(server.output).toContain("disk is full");
    await sleep(3000);
    const large = {
      ...goal,
      tasks: Array.from({ length: 30 }, (_, at) => ({ id: `t${at}`, agent_id: "coder", prompt: "x".repeat(200_000) })),
      agent_id: undefined,
    };
    await expect(api.post("/goals", large)).rejects.toThrow("503");
    expect((await api.get(`/goals/${id}`)).status).toBe("running");

    rmSync(filler);
    await expect
      .poll(async () => (await api.get(`/goals/${id}`)).root, { timeout: 60_000 })
      .toMatchObject({ status: "in_review", attempts: 1 });
    expect((await api.get("/proposals")).items[0].files.map((file) => file.path)).toEqual(["0.txt", "1.txt"]);
    expect(models.requests.map(({ turn }) => turn)).toEqual([0, 1, 2]);
  } finally {
    await server.stop();
    await models.close();
    execFileSync("umount", ["--lazy", dataDir]);
  }
});
