import { spawn } from "node:child_process";
import { once } from "node:events";
import { devNull } from "node:os";
import path from "node:path";
import { text } from "node:stream/consumers";
import { expect } from "@playwright/test";
import { startModelServer } from "@/lib/testing/model-server";
import { createRepository, scratchFolder } from "@/lib/testing/repository";
import { startServer } from "@/lib/testing/server";
import { test as base } from "./browser-fixture";
import { call } from "./goal-fixture";

const BIN = path.join(import.meta.dirname, "../bin/reins.mjs");

/** What a model might write to retitle the window, clear the screen and reverse what follows. */
export const ESCAPES = "\u001b]0;title\u0007\u009b2J\u202e";

/** Writes a different note.txt after each piece of feedback, or asks a question when the task says to. */
function script({ messages }) {
  const last = messages.at(-1);
  if (last.role !== "user") {
    return { text: `Wrote the note. ${ESCAPES}` };
  }
  return last.text.includes("Ask first")
    ? call("ask_human", { question: "Which note?" })
    : call("write_file", { path: "note.txt", content: `${messages.length} ${ESCAPES}\n` });
}

async function startWorld() {
  const server = await startServer();
  const gate = { opened: Promise.resolve() };
  const model = await startModelServer((request) => gate.opened.then(() => script(request)));
  const env = {
    ...process.env,
    REINS_URL: server.url,
    REINS_TOKEN: server.token,
    GIT_CONFIG_GLOBAL: devNull,
    GIT_CONFIG_NOSYSTEM: "1",
    GIT_TERMINAL_PROMPT: "0",
    FORCE_COLOR: "0",
  };
  const { api } = server;
  await api.post("/providers", { id: "local", kind: "openai_compatible", base_url: model.url });
  await api.put("/agents/coder", { yaml: "id: coder\nllm: {provider: local, model: any}" });
  await api.patch("/instance", { settings: { worker_agent_id: "coder" } });

  async function exec(program, args, { cwd = scratchFolder(), input = "", ...variables } = {}) {
    const child = spawn(program, args, { cwd, env: { ...env, ...variables } });
    child.stdin.on("error", () => {}).end(input);
    const [out, err, [code]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "close")]);
    return { out, err, code };
  }

  /** Runs `reins` on a pseudo-terminal, and gives each answer when it is asked for. */
  async function onTerminal(args, answers) {
    const command =
      process.platform === "linux" ? ["-qec", [BIN, ...args].join(" "), devNull] : ["-q", devNull, BIN, ...args];
    const child = spawn("script", command, { env });
    let out = "";
    child.stdout.setEncoding("utf8").on("data", (chunk) => {
      out += chunk;
    });
    const closed = once(child, "close");
    for (const [index, answer] of answers.entries()) {
      await expect.poll(() => out.split("(d)iff:").length).toBeGreaterThan(index + 1);
      child.stdin.write(`${await answer()}\n`);
    }
    const [code] = await closed;
    return { out, code };
  }

  async function addProject(id, settings = {}) {
    const repository = createRepository();
    await api.post("/projects", { id, repository: repository.path, settings });
    return repository;
  }

  async function pendingProposal(goalId) {
    const pending = async () => (await api.get(`/proposals?goal_id=${goalId}&status=pending`)).items;
    await expect.poll(pending, { intervals: [50] }).toHaveLength(1);
    return (await pending())[0];
  }

  async function propose(project_id) {
    const goal = await api.post("/goals", { title: "Leave a note", objective: "Do.", project_id, agent_id: "coder" });
    await api.post(`/goals/${goal.id}/start`);
    return pendingProposal(goal.id);
  }

  const reins = (args, options = {}) => exec(BIN, args, options);
  const token = async (...roles) => (await api.post("/tokens", { name: "Test", roles })).token;
  return { server, model, gate, api, exec, reins, onTerminal, addProject, pendingProposal, propose, token };
}

/** One server with an agent, for tests that each add a project of their own. */
export const test = base.extend<object, { world: Awaited<ReturnType<typeof startWorld>> }>({
  world: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
    async ({}, use) => {
      const world = await startWorld();
      await use(world);
      await world.server.stop();
      await world.model.close();
      expect(world.server.output()).not.toContain('"level":50');
    },
    { scope: "worker" },
  ],
});
