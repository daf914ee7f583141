// Follows the manual as a reader would, page after page, on one server. The examples are taken from its Markdown.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readdirSync, renameSync, symlinkSync, writeFileSync } from "node:fs";
import { devNull } from "node:os";
import path from "node:path";
import { expect } from "@playwright/test";
import { commandsIn, isRun, ROOT, readManual, shellExamples } from "@/lib/testing/manual";
import { type ModelServer, startModelServer } from "@/lib/testing/model-server";
import { type RecordServer, startRecordServer, type TestRecord } from "@/lib/testing/record-server";
import { createRepository, openRepository, scratchFolder } from "@/lib/testing/repository";
import { startServer, type TestServer } from "@/lib/testing/server";
import { test } from "./browser-fixture";
import { call } from "./goal-fixture";
import { ADMIN, field, fill } from "./steps";

const TICKET = { state: "open", owner: "support" };

const SHOP = {
  "package.json": JSON.stringify({ scripts: { test: "test -f cache.js", format: "echo >> cache.js" } }),
  "cache.js": "export const size = 1;",
};

const [, gettingStarted, ...laterPages] = readManual();

let home: string;
let server: TestServer;
let model: ModelServer;
let records: RecordServer;
let ticket: TestRecord;
let standIns: Record<string, string>;
let printed = "";

/** A reviewer approves, an agent that can write leaves a new file, and each ends as the examples' missions ask. */
function script({ tools, messages }) {
  if (messages.at(-1).role === "user" && tools.includes("submit_review")) {
    return call("submit_review", { verdict: "approve" });
  }
  if (messages.at(-1).role === "user" && tools.includes("write_file")) {
    return call("write_file", { path: `${crypto.randomUUID()}.txt`, content: "Done.\n" });
  }
  return { text: "# Actions\n\nCause: none." };
}

/** The reader's home: two repositories, and as much of a checkout as the examples use. */
function makeHome() {
  const folder = scratchFolder();
  for (const name of ["code", "reins"]) {
    mkdirSync(path.join(folder, name));
  }
  renameSync(createRepository().path, path.join(folder, "code/app"));
  renameSync(createRepository(SHOP).path, path.join(folder, "code/shop"));
  for (const name of ["bin", "examples"]) {
    symlinkSync(path.join(ROOT, name), path.join(folder, "reins", name));
  }
  writeFileSync(path.join(folder, ".curlrc"), 'fail\nsilent\nshow-error\nnoproxy = "*"\n');
  const helper = '"!f() { echo username=any; echo password=$REINS_TOKEN; }; f"';
  writeFileSync(path.join(folder, ".gitconfig"), `[credential]\nhelper = ${helper}\n[core]\npager = cat\n`);
  writeFileSync(path.join(folder, "shell-state"), "");
  return folder;
}

const newest = async (list) => (await server.api.get(`${list}?limit=1`)).items[0];

/** What the reader would copy from an earlier command's output. */
const placeholders = {
  YOUR_TOKEN: async () => server.token,
  GOAL_ID: async () => (await newest("/goals")).id,
  UNIT_ID: async () => (await server.api.get(`/goals/${await placeholders.GOAL_ID()}`)).units.at(-1).id,
  PROPOSAL_ID: async () => (await newest("/proposals")).id,
  COMMIT: async () => (await newest("/proposals")).commit,
  RELEASE_ID: async () => (await newest("/releases")).id,
  CHANGE_ID: async () => (await newest("/undo/changes")).id,
  PREVIEW_TOKEN: async () => /^token +(\S+)/m.exec(printed)[1],
};

async function filledIn(command) {
  let filled = command.replace(/https?:\/\/[^\s"']+/g, (address) => {
    expect(Object.keys(standIns), "An example may reach only this test's own servers").toContain(address);
    return standIns[address];
  });
  for (const [name, value] of Object.entries(placeholders).filter(([name]) => command.includes(name))) {
    filled = filled.replaceAll(name, await value());
  }
  return filled;
}

/** Runs one command on a pseudo-terminal, with the aliases, variables and folder that the last one left. */
async function type(command) {
  const save = '{ alias -p; export -p; printf "cd %q\\n" "$PWD"; } > ~/shell-state';
  const file = path.join(home, "command");
  writeFileSync(file, ["set -eo pipefail", "shopt -s expand_aliases", ". ~/shell-state", command, save].join("\n"));
  const args = process.platform === "linux" ? ["-qec", `bash ${file}`, devNull] : ["-q", devNull, "bash", file];
  const env = { PATH: process.env.PATH, HOME: home, REINS_DATA_DIR: server.dataDir, NO_COLOR: "1" };
  const child = spawn("script", args, { cwd: home, env });
  let isAnswered = false;
  printed = "";
  child.stdout.setEncoding("utf8").on("data", (chunk) => {
    printed += chunk;
    if (!isAnswered && printed.includes("(d)iff:")) {
      isAnswered = true;
      child.stdin.write("y\n");
    }
  });
  const [code] = await once(child, "close");
  expect(code, `${command}\n${printed}`).toBe(0);
}

async function untilAtRest() {
  const lists = [
    "/runs?status=queued",
    "/runs?status=running",
    "/goals?status=running",
    "/undo/changes?status=running",
  ];
  const busy = async () => {
    const items = [];
    for (const list of lists) {
      items.push(...(await server.api.get(list)).items);
    }
    return items;
  };
  await expect.poll(busy, { intervals: [50] }).toEqual([]);
}

const runnable = (page) => shellExamples(page).filter(isRun).flatMap(commandsIn);

async function runExamples(page) {
  await type("cd ~/reins");
  for (const command of runnable(page)) {
    await test.step(command, async () => {
      await type(await filledIn(command));
      await untilAtRest();
    });
  }
}

async function requireSandbox() {
  test.skip(!(await server.api.get("/instance")).sandbox.available, "The examples' commands need the sandbox.");
}

test.describe.configure({ mode: "serial" });

test.beforeAll(async () => {
  home = makeHome();
  const PATH = [path.join(ROOT, "node_modules/.bin"), process.env.PATH].join(path.delimiter);
  server = await startServer({ env: { HOME: home, PATH } });
  model = await startModelServer(script);
  records = await startRecordServer();
  ticket = records.add(JSON.stringify(TICKET));
  standIns = {
    "http://127.0.0.1:3000": server.url,
    "http://localhost:8080/tickets/7": ticket.url,
    "http://localhost:8080/reins": records.add("{}").url,
  };
});

test.afterAll(async () => {
  await server.stop();
  await Promise.all([model.close(), records.close()]);
});

test("getting started lands one change from the browser, and one from a terminal", async ({ page }) => {
  const typedBefore = {
    "Create account": () => fill(page, { Name: "First admin", ...ADMIN }),
    Connect: async () => {
      await field(page, "Provider").selectOption("openai_compatible");
      await fill(page, { "Base URL": model.url });
    },
    Test: () => fill(page, { Model: "qwen3" }),
    Continue: () => expect(page.getByText("It works")).toBeVisible(),
    "Add repository": () => fill(page, { Repository: "~/code/app", "Project id": "app" }),
    Start: () => fill(page, { Title: "Leave a note", Objective: "Any note will do." }),
    Inbox: () => expect(page).toHaveURL(/\/goals\/goal_/),
    Review: () => expect(page).toHaveURL(`${server.url}/`),
    Approve: () => expect(page).toHaveURL(/\/reviews\//),
  };
  await page.goto(server.setupLink);
  for (const [, label] of gettingStarted.prose.matchAll(/\*\*(.+?)\*\*/g)) {
    await typedBefore[label]?.();
    // A link's name may go on with a count or a title.
    const link = page.getByRole("link", { name: new RegExp(`^${label}\\b`) });
    await page.getByRole("button", { name: label, exact: true }).or(link).first().click();
  }
  await expect(page.getByText("Merged into main")).toBeVisible();

  await runExamples(gettingStarted);
  const subjects = openRepository(path.join(home, "code/app")).git("log", "--format=%s").split("\n");
  expect(subjects).toEqual(["Add a changelog", "Leave a note", "Start"]);
});

for (const page of laterPages.filter((one) => runnable(one).length > 0)) {
  test(`the examples in ${page.file} run`, async () => {
    await requireSandbox();
    await runExamples(page);
  });
}

test("the examples did what the manual says of them", async () => {
  await requireSandbox();
  const { api } = server;
  const runs = (await api.get("/runs?limit=200")).items;
  expect(runs.filter(({ status }) => status !== "succeeded")).toEqual([]);
  const agents = readdirSync(path.join(ROOT, "examples/agents")).map((file) => path.parse(file).name);
  // This one needs a hosted model, so it is only applied and granted.
  expect(agents.filter((id) => !runs.some(({ agent_id }) => agent_id === id))).toEqual(["opencode"]);
  for (const agent of ["test-fixer", "notes-assistant"]) {
    expect((await api.get(`/agents/${agent}`)).reliability.score).toBe(1);
  }
  expect((await api.get("/agents/notes-assistant")).stable).not.toBeNull();
  const subjects = openRepository(path.join(home, "code/shop")).git("log", "--format=%s").split("\n");
  expect(subjects).toEqual(["Retry failed uploads", "Write a guide for contributors", "Start"]);
  expect(ticket.patches).toHaveLength(2);
  expect(JSON.parse(ticket.json())).toEqual(TICKET);
  expect(server.output()).not.toContain('"level":50');
});
