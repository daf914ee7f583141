import { existsSync, mkdirSync, readdirSync, renameSync, rmSync } from "node:fs";
import path from "node:path";
import { call } from "@orpc/server";
import { afterEach, beforeAll, describe, expect, test, vi } from "vitest";
import type { Actor } from "@/lib/access/actor";
import { newId } from "@/lib/base/ids";
import { db } from "@/lib/platform/db/connection";
import { transact } from "@/lib/platform/db/transact";
import { INSTANCE, readEvents } from "@/lib/platform/events/log";
import { sandboxStatus } from "@/lib/platform/process/sandbox";
import { needsSandbox } from "@/lib/testing/commands";
import { createActor } from "@/lib/testing/database";
import { race } from "@/lib/testing/race";
import { createRepository, openRepository, scratchFolder } from "@/lib/testing/repository";
import { addProject, withWorkspaces } from "@/lib/testing/workspaces";
import { projectOperations } from "./operations";
import { folderOf } from "./store";

vi.mock("@/lib/platform/process/sandbox", { spy: true });

withWorkspaces();
afterEach(() => vi.unstubAllEnvs());

let admin: Actor;
beforeAll(async () => {
  admin = await createActor("admin");
});

const ask = (name, input, actor = admin) => call(projectOperations[name], input, { context: { actor } });
const create = (repository, more = {}) => ask("create", { id: newId("project"), repository, ...more });

function cloneOf(origin, ...options) {
  const clone = openRepository(scratchFolder());
  clone.git("clone", "--quiet", ...options, origin.path, ".");
  return clone;
}

describe("adding a project", () => {
  test("stores it, lists it and records who did it", async () => {
    const repository = createRepository(undefined, "trunk");
    const project = await create(repository.path, { settings: { test_command: "true" } });
    expect(project).toMatchObject({
      repository: repository.path,
      target_branch: "trunk",
      settings: { test_command: "true" },
    });
    const viewer = await createActor("viewer");
    expect(await ask("get", { id: project.id }, viewer)).toEqual(project);
    expect((await ask("list", {}, viewer)).items).toContainEqual(project);
    expect((await readEvents(INSTANCE, 0, 100)).at(-1)).toMatchObject({
      actor: { id: admin.id },
      data: { kind: "project", id: project.id, action: "created" },
    });
  });

  test.for(["create", "update", "remove", "suggest", "testSetup"])("%s is for admins", async (name) => {
    await expect(ask(name, { id: "x" }, await createActor("member"))).rejects.toMatchObject({ code: "forbidden" });
  });

  test("gives an id to one of two callers, whose clone stays", async () => {
    const input = { id: "twice", repository: createRepository().path };
    const { refusal } = await race([ask("create", input), ask("create", input)]);
    expect(refusal.code).toBe("conflict");
    expect(existsSync(folderOf("twice"))).toBe(true);
  });

  test.for([
    ["a trailing slash", (folder) => `${folder}/`],
    ["its git directory", (folder) => `${folder}/.git/`],
    ["a file URL", (folder) => `file://${folder}`],
    ["a path from the home folder", (folder) => `~/${path.basename(folder)}`],
  ])("takes %s", async ([, spell]) => {
    const repository = createRepository();
    vi.stubEnv("HOME", path.dirname(repository.path));
    expect((await create(spell(repository.path))).repository).toBe(repository.path);
  });

  test("takes a bare repository and a linked worktree", async () => {
    const origin = createRepository(undefined, "trunk");
    expect((await create(cloneOf(origin, "--bare").path)).target_branch).toBe("trunk");
    const linked = path.join(scratchFolder(), "linked");
    origin.git("worktree", "add", "--quiet", linked);
    expect((await create(linked, { target_branch: "trunk" })).repository).toBe(linked);
  });

  test("targets origin's default in a clone that is on a feature branch, if the clone has it", async () => {
    const clone = cloneOf(createRepository(undefined, "develop"));
    clone.git("switch", "--quiet", "--create", "feature");
    expect((await create(clone.path)).target_branch).toBe("develop");
    clone.git("branch", "--move", "develop", "other");
    expect((await create(clone.path)).target_branch).toBe("feature");
  });

  test("asks for a branch only when a detached HEAD leaves a choice", async () => {
    const repository = createRepository();
    repository.git("switch", "--quiet", "--detach");
    expect((await create(repository.path)).target_branch).toBe("main");
    repository.git("branch", "other");
    await expect(create(repository.path)).rejects.toThrow(/^target_branch: .*detached.*main, other/);
  });

  test("names the cause of a refusal, and leaves nothing behind", async () => {
    const repository = createRepository({ "src/a.txt": "a" });
    const empty = openRepository(scratchFolder());
    empty.git("init", "--quiet");
    const broken = createRepository();
    const blob = broken.git("rev-parse", "HEAD:README.md");
    rmSync(path.join(broken.path, ".git/objects", blob.slice(0, 2), blob.slice(2)));
    const { store } = await addProject(repository);
    const cases = [
      [{ repository: `${repository.path}/src` }, `inside the repository ${repository.path}.`],
      [{ repository: `${repository.path}/none` }, "There is no folder"],
      [{ repository: scratchFolder() }, "not a git repository"],
      [{ repository: empty.path }, "is empty"],
      [{ repository: broken.path }, "cannot read the repository"],
      [{ repository: store.path }, "Reins's own"],
      [{ repository: repository.path, target_branch: "mian" }, 'no branch "mian". Did you mean "main"?'],
      [{ repository: repository.path, target_branch: "--force" }, "validation"],
      [{ repository: repository.path, settings: { test_comand: "true" } }, "validation"],
    ];
    for (const [input, cause] of cases) {
      await expect(ask("create", { id: "refused", ...input })).rejects.toThrow(cause);
      expect(existsSync(folderOf("refused"))).toBe(false);
    }
    expect(await db().project.count({ where: { id: "refused" } })).toBe(0);
  });
});

describe("changing a project", () => {
  test("merges settings key by key, and null removes one", async () => {
    const { id } = await create(createRepository().path, { settings: { build_command: "a", test_command: "b" } });
    await Promise.all([
      ask("update", { id, settings: { build_command: null, test_command: undefined } }),
      ask("update", { id, settings: { max_auto_retries: 2 } }),
    ]);
    expect((await ask("get", { id })).settings).toEqual({ test_command: "b", max_auto_retries: 2 });
  });

  test("follows a repository that moved, and checks the branch first", async () => {
    const repository = createRepository();
    repository.git("branch", "next");
    const { id } = await create(repository.path);
    const moved = `${repository.path}-moved`;
    renameSync(repository.path, moved);
    await expect(ask("update", { id, repository: moved, target_branch: "none" })).rejects.toThrow('no branch "none"');
    expect((await ask("get", { id })).repository).toBe(repository.path);
    expect(await ask("update", { id, repository: moved, target_branch: "next" })).toMatchObject({
      repository: moved,
      target_branch: "next",
    });
  });
});

describe("removing a project", () => {
  test("deletes its clone and workspaces, and not the person's repository", async () => {
    const repository = createRepository();
    const { project, lend } = await addProject(repository, { setup_command: "touch made" });
    const workspace = await lend();
    workspace.sh("mkdir shut; chmod 000 shut");
    workspace.release({ keep: true });
    await ask("remove", { id: project.id });
    expect(existsSync(folderOf(project.id))).toBe(false);
    expect(readdirSync(repository.path)).toEqual([".git", "README.md"]);
    await expect(ask("get", { id: project.id })).rejects.toMatchObject({ code: "not_found" });
    await ask("create", { id: project.id, repository: repository.path });
    expect((await lend()).read("made")).toBe("");
  });

  test("is refused while it has a goal or an unfinished run", async () => {
    const { id } = await create(createRepository().path);
    const run = {
      id: "run",
      agentId: "a",
      revision: "r",
      role: "worker",
      startedById: admin.id,
      input: "",
      allowance: "{}",
    };
    await transact((tx) => tx.run.create({ data: { ...run, projectId: id, status: "waiting" } }));
    await expect(ask("remove", { id })).rejects.toThrow("1 unfinished run");
    const goal = {
      id: "goal",
      rootId: "root",
      staffing: "{}",
      title: "",
      objective: "",
      ownerId: admin.id,
      settings: "{}",
    };
    await transact((tx) => tx.goal.create({ data: { ...goal, projectId: id, status: "draft" } }));
    await expect(ask("remove", { id })).rejects.toMatchObject({
      code: "conflict",
      message: expect.stringContaining("1 goal"),
    });
    expect(existsSync(folderOf(id))).toBe(true);
  });
});

describe("suggestions", () => {
  const scripts = JSON.stringify({ scripts: { build: "tsc", test: "vitest" } });
  const suggestFor = async (repository) => (await ask("suggest", { id: (await create(repository.path)).id })).settings;

  test.for([
    [{ "package.json": scripts, "package-lock.json": "" }, ["npm ci", "npm run build", "npm run test"]],
    [{ "package.json": "{ broken", "pnpm-lock.yaml": "" }, ["pnpm install --frozen-lockfile"]],
    [
      { "requirements.txt": "pytest", Makefile: "all: x\ntest: y\n" },
      [
        "python3 -m venv .venv && .venv/bin/pip install -r requirements.txt pytest",
        "make all",
        ".venv/bin/python -m pytest",
      ],
    ],
    [
      { "Cargo.toml": "", "go.mod": "" },
      ["cargo fetch && go mod download", "cargo build && go build ./...", "cargo test && go test ./..."],
    ],
    [{ "notes.txt": "" }, []],
  ])("fit a repository of %j", async ([files, [setup, build, check]]) => {
    const { setup_command, build_command, test_command } = await suggestFor(createRepository(files));
    expect([setup_command, build_command, test_command]).toEqual([setup, build, check]);
  });

  test("name its hosts, its uncommitted env files and the toolchains that are installed", async () => {
    const home = scratchFolder();
    vi.stubEnv("HOME", home);
    for (const name of ["CARGO_HOME", "RUSTUP_HOME", "ASDF_DATA_DIR", "MISE_DATA_DIR"]) {
      vi.stubEnv(name, undefined);
    }
    mkdirSync(path.join(home, ".cargo/bin"), { recursive: true });
    mkdirSync(path.join(home, ".nvm"));
    const repository = createRepository({ "Cargo.toml": "", ".env.test": "" });
    repository.write({ ".env": "", ".env.production": "" });
    expect(await suggestFor(repository)).toMatchObject({
      allowed_hosts: ["index.crates.io", "static.crates.io"],
      copy_files: [".env"],
      readable_paths: [path.join(home, ".cargo/bin")],
    });
  });
});

describe("testing the set-up", () => {
  const tested = async (settings) => ask("testSetup", { id: (await create(createRepository().path, { settings })).id });
  const noSandbox = { available: false, reason: "There is no sandbox.", remedy: "Install one." };

  test("runs each command in one sandboxed workspace, and set-up afresh every time", async (context) => {
    await needsSandbox(context);
    const settings = {
      setup_command: "od -An -N8 -tx1 /dev/urandom | tee dep",
      build_command: "cp dep built",
      test_command: "cat built",
    };
    const { project, lend } = await addProject(createRepository(), settings);
    const first = await ask("testSetup", { id: project.id });
    const { ok, steps } = await ask("testSetup", { id: project.id });
    expect([ok, ...steps.map((step) => step.kind)]).toEqual([true, "setup", "build", "test"]);
    expect(steps[2].output).toBe(steps[0].output);
    expect(steps[0].output).not.toBe(first.steps[0].output);
    expect((await lend()).read("dep")).toBe(steps[0].output);
  });

  test.for(["setup", "build"])("stops at a failed %s, and shows its output", async (kind) => {
    const settings = { [`${kind}_command`]: "echo oops; exit 2", test_command: "true" };
    expect(await tested({ ...settings, allow_unconfined_commands: true })).toMatchObject({
      ok: false,
      steps: [{ kind, exit_code: 2, output: "oops\n" }],
    });
  });

  test("needs a sandbox, or an admin's word", async () => {
    vi.mocked(sandboxStatus).mockResolvedValueOnce(noSandbox).mockResolvedValueOnce(noSandbox);
    await expect(tested({ test_command: "true" })).rejects.toMatchObject({
      code: "conflict",
      message: expect.stringContaining("Install one."),
    });
    expect((await tested({ test_command: "true", allow_unconfined_commands: true })).ok).toBe(true);
  });
});
