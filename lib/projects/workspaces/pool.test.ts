import { existsSync, readdirSync, statSync, writeFileSync } from "node:fs";
import path from "node:path";
import { afterEach, describe, expect, test, vi } from "vitest";
import { limits } from "@/lib/base/limits";
import { dataPath } from "@/lib/platform/config";
import { runCommand } from "@/lib/platform/process/run-command";
import { needsSandbox } from "@/lib/testing/commands";
import { createRepository, openRepository, scratchFolder } from "@/lib/testing/repository";
import { addProject, restartPool, withWorkspaces } from "@/lib/testing/workspaces";
import { workspacesSettled } from "./background";
import { forgetHolder, warmPool } from "./pool";
import { slotsFolderOf } from "./slot";

withWorkspaces();
afterEach(() => vi.useRealTimers());

const FILES = { "a.txt": "one\n", "src/b.txt": "two\n", ".gitignore": "ignored*\n" };

/** Every name, type, permission and content in the workspace and its home. */
const DESCRIBE = `find . "$HOME" -ls | awk '{ print $3, $11, $13 }' | sort
  find . "$HOME" -type f ! -path ./.git/index | sort | xargs cksum`;

describe("the pool", () => {
  test("reuses a workspace, and rewrites only what was touched", async () => {
    const { lend } = await addProject(createRepository(FILES));
    const first = await lend();
    first.sh("echo edited > src/b.txt");
    const written = statSync(path.join(first.path, "a.txt")).ctimeMs;
    first.release({ keep: false });
    const second = await lend();
    expect(second.path).toBe(first.path);
    expect(statSync(path.join(second.path, "a.txt")).ctimeMs).toBe(written);
  });

  test("cleans a released workspace in the background", async () => {
    const workspace = await (await addProject(createRepository(FILES))).lend();
    workspace.sh("echo edited > a.txt");
    workspace.release({ keep: false });
    await workspacesSettled();
    expect(workspace.read("a.txt")).toBe("one\n");
  });

  test("can be warmed ahead of a loan, and again when the target moves", async () => {
    const repository = createRepository(FILES);
    const { project, lend } = await addProject(repository);
    for (const name of ["first.txt", "second.txt"]) {
      repository.commit({ [name]: "" });
      warmPool(project);
      warmPool(project);
      await workspacesSettled();
      expect(existsSync(path.join(slotsFolderOf(project.id), "1/files", name))).toBe(true);
    }
    await lend();
    expect(readdirSync(slotsFolderOf(project.id))).toEqual(["1"]);
  });

  test("gives each loan its own workspace, and keeps a bounded number afterwards", async () => {
    const { project, lend } = await addProject(createRepository(FILES));
    const lent = await Promise.all(Array.from({ length: limits.idleWorkspaces + 3 }, () => lend()));
    expect(new Set(lent.map((workspace) => workspace.path)).size).toBe(lent.length);
    for (const [index, workspace] of lent.entries()) {
      workspace.release({ keep: index % 2 === 0 });
    }
    await workspacesSettled();
    expect(readdirSync(slotsFolderOf(project.id))).toHaveLength(limits.idleWorkspaces);
    expect(readdirSync(dataPath("trash"))).toEqual([]);
  });

  test("reclaims idle workspaces, and never a lent one", async () => {
    const { lend } = await addProject(createRepository(FILES));
    const [spare, kept, again] = [await lend(), await lend(), await lend({ holder: "unit" })];
    vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
    again.release({ keep: true });
    await lend({ holder: "unit" });
    kept.release({ keep: true });
    spare.release({ keep: false });
    vi.advanceTimersByTime(limits.workspaceIdleMs);
    vi.useRealTimers();
    await workspacesSettled();
    expect([spare, kept, again].map((workspace) => existsSync(workspace.path))).toEqual([false, false, true]);
  });

  test("keeps a workspace for its holder alone, until the holder is forgotten", async () => {
    const { lend } = await addProject(createRepository(FILES));
    const first = await lend({ holder: "unit" });
    first.sh("echo edited > a.txt; echo cache > ignored");
    const files = await first.checkpoint("run");
    first.release({ keep: true });
    expect((await lend({ files })).path).not.toBe(first.path);
    const back = await lend({ holder: "unit", files });
    expect(back.read("ignored")).toBe("cache\n");
    back.release({ keep: true });
    forgetHolder("unit");
    await workspacesSettled();
    expect(back.sh("ls; cat a.txt")).toBe("a.txt\nsrc\none");
  });

  test("starts a holder over when it asks for other files", async () => {
    const { lend } = await addProject(createRepository(FILES));
    const first = await lend({ holder: "unit" });
    first.sh("echo edited > a.txt; echo cache > ignored");
    await first.checkpoint("run");
    first.release({ keep: true });
    expect((await lend({ holder: "unit" })).sh("ls; cat a.txt")).toBe("a.txt\nsrc\none");
  });

  test("ends a loan once, however often it is released", async () => {
    const { lend } = await addProject(createRepository(FILES));
    const first = await lend();
    first.release({ keep: false });
    const second = await lend();
    second.sh("echo mine > a.txt");
    first.release({ keep: false });
    await workspacesSettled();
    expect(second.read("a.txt")).toBe("mine\n");
    await expect(first.checkpoint("run")).rejects.toThrow("released");
  });

  test("follows the target, through swaps and new attributes", async () => {
    const repository = createRepository(FILES);
    const { lend } = await addProject(repository);
    (await lend()).release({ keep: false });
    await workspacesSettled();
    repository.git("rm", "-r", "src");
    repository.commit({ src: "now a file\n", "new/c.txt": "three\n", ".gitattributes": "a.txt eol=crlf\n" });
    const moved = await lend();
    expect(moved.sh("cat a.txt src new/c.txt; git status --short")).toBe("one\r\nnow a file\nthree");
    expect(await moved.changes()).toEqual([]);
  });

  test("recovers from a killed process, and resumes from a checkpoint", async () => {
    const { project, store, lend } = await addProject(createRepository(FILES));
    const lost = await lend();
    lost.sh("echo saved > a.txt");
    const files = await lost.checkpoint("run");
    lost.sh("echo unsaved > a.txt; touch ../checkout.index.lock; chmod 000 src");
    writeFileSync(path.join(store.path, "refs/reins/runs/run.lock"), "");
    await restartPool();
    expect(existsSync(slotsFolderOf(project.id))).toBe(false);
    const resumed = await lend({ files });
    expect(resumed.sh("cat a.txt; echo more > c.txt")).toBe("saved");
    expect(await resumed.changes()).toEqual(["M a.txt", "A c.txt"]);
  });

  test("loses nothing to a request for a commit that is not there", async () => {
    const { lend } = await addProject(createRepository(FILES));
    await expect(lend({ files: "1".repeat(40) })).rejects.toThrow("1".repeat(40));
    await expect(lend({ files: "--empty" })).rejects.toThrow("commit");
    expect((await lend()).read("a.txt")).toBe("one\n");
  });
});

describe("nothing that one agent did reaches the next", () => {
  const setup_command = `mkdir -p node_modules/dep "$HOME/cache"; echo dep > node_modules/dep/index.js
    ln -s dep/index.js node_modules/link; echo cached > "$HOME/cache/c"; chmod 555 "$HOME/cache"`;
  const sameLook = (file) => `cp -p ${file} ../look; printf X 1<> ${file}; touch -r ../look ${file}`;

  test.for([
    ["edited, added and deleted files", "echo x > a.txt; rm -r src; mkdir -p new/empty; echo x > ignored"],
    ["edits among the dependencies", "echo x >> node_modules/dep/index.js; rm node_modules/link; mkdir node_modules/x"],
    ["edits of the same size and time", `${sameLook("a.txt")}; ${sameLook("node_modules/dep/index.js")}`],
    ["swapped folders", "mv src t; mv node_modules src; mv t node_modules"],
    ["permissions", "chmod +x a.txt; mkdir shut; touch shut/x; chmod 000 shut src/b.txt src node_modules ."],
    ["the home folder", 'echo x > "$HOME/.bashrc"; chmod u+w "$HOME/cache"; echo x > "$HOME/cache/c"'],
    ["its git directory", "git commit -qm x --allow-empty; git switch -qc other; git config a.b c; mkdir .git/hooks"],
    ["a nested repository and a named pipe", "git init -q src; mkfifo pipe"],
    ["a workspace that was deleted", 'rm -rf "$PWD"'],
    [
      "a path too long to name",
      "n=$(printf %0200d 0); for i in $(seq 25); do mkdir $n; cd -P $n 2>/dev/null || break; done",
    ],
  ])("%s", async ([, mischief]) => {
    const { lend } = await addProject(createRepository(FILES), { setup_command });
    const first = await lend();
    const pristine = first.sh(DESCRIBE);
    first.sh(mischief);
    first.release({ keep: false });
    const second = await lend();
    expect(second.sh(DESCRIBE)).toBe(pristine);
  });

  test.for([
    ["a folder", "rm -r src; ln -s $OUT src"],
    ["a file", "ln -sf $OUT/b.txt a.txt"],
    ["the git directory", "rm -rf .git; ln -s $OUT .git"],
    ["the git index", "ln -sf $OUT/b.txt .git/index"],
    ["the dependencies", "rm -r node_modules; ln -s $OUT node_modules"],
    ["the home folder", 'chmod -R u+w "$HOME"; rm -r "$HOME"; ln -s $OUT "$HOME"'],
  ])("a link in place of %s is not followed", async ([, mischief]) => {
    const outside = openRepository(scratchFolder());
    outside.write({ "b.txt": "private\n" });
    const { store, lend } = await addProject(createRepository(FILES), { setup_command });
    const first = await lend();
    first.sh(`OUT=${outside.path}; ${mischief}`);
    expect(store.git("show", await first.checkpoint("run"))).not.toContain("private");
    first.release({ keep: false });
    const second = await lend();
    expect(second.sh(`cat a.txt src/b.txt; ls ${outside.path}; cat ${outside.path}/b.txt`)).toBe(
      "one\ntwo\nb.txt\nprivate",
    );
  });
});

describe("the agent's git directory", () => {
  test("works in the sandbox, over objects that it cannot change", async (context) => {
    await needsSandbox(context);
    const { store, lend } = await addProject(createRepository(FILES));
    const { confinement } = await lend();
    const script = `git status --short; echo edited > a.txt; git diff --name-only; git commit -qam Edit; git log --format=%s
      touch ${store.path}/objects/x 2>/dev/null || echo read-only; test -e ${store.path}/config || echo hidden`;
    const { output } = await runCommand({ script, confinement, unconfined: false, timeoutMs: 50_000 });
    expect(output).toBe("a.txt\nEdit\nStart\nread-only\nhidden\n");
  });

  test("has HEAD at the base when work resumes, and an index that needs no refresh", async () => {
    const { lend } = await addProject(createRepository(FILES));
    const first = await lend();
    first.sh("echo edited > a.txt; echo new > c.txt");
    const resumed = await lend({ files: await first.checkpoint("run") });
    expect(resumed.sh("git rev-parse HEAD; git diff-files --name-only")).toBe(`${first.base}\na.txt`);
    expect(resumed.sh("git status --short")).toBe(" M a.txt\n?? c.txt");
  });

  test("knows where a shallow history ends", async () => {
    const origin = createRepository(FILES);
    origin.commit({}, "Second");
    const shallow = openRepository(scratchFolder());
    shallow.git("clone", "--quiet", "--depth=1", `file://${origin.path}`, ".");
    const workspace = await (await addProject(shallow)).lend();
    expect(workspace.sh("git log --format=%s")).toBe("Second");
  });

  test("works with SHA-256", async () => {
    const repository = openRepository(scratchFolder());
    repository.git("init", "--quiet", "--object-format=sha256");
    repository.commit(FILES);
    const workspace = await (await addProject(repository)).lend();
    expect(workspace.sh("rm a.txt; touch c.txt; git status --short")).toBe(" D a.txt\n?? c.txt");
    expect(await workspace.changes()).toEqual(["D a.txt", "A c.txt"]);
  });
});
