import { existsSync, readdirSync, readFileSync, statSync, symlinkSync, truncateSync } from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { limits } from "@/lib/base/limits";
import { maskSecrets } from "@/lib/platform/masking";
import { createRepository, scratchFolder } from "@/lib/testing/repository";
import { addProject, restartPool, withWorkspaces } from "@/lib/testing/workspaces";
import { folderOf } from "../store";
import { workspacesSettled } from "./background";

withWorkspaces();

const FILES = { "a.txt": "one\n", "version.txt": "dev\n", "package-lock.json": "1\n", ".gitignore": "deps\n.env\n" };
const INSTALL = "mkdir -p deps/lib; cp package-lock.json deps/lib/installed";

/** A project whose set-up counts its runs. */
async function projectWith(script, settings = {}, repository = createRepository(FILES)) {
  const tally = path.join(scratchFolder(), "tally");
  const added = await addProject(repository, { setup_command: `printf . >> ${tally}; ${script}`, ...settings });
  const snapshots = path.join(folderOf(added.project.id), "snapshots");
  return { ...added, repository, snapshots, runs: () => (existsSync(tally) ? readFileSync(tally).length : 0) };
}

describe("set-up's output never enters a diff", () => {
  const script = `${INSTALL}; mkdir made; echo made > made/file; echo built > version.txt; rm a.txt`;

  test("whether ignored, untracked, rewritten or deleted", async () => {
    const workspace = await (await projectWith(script)).lend();
    expect(await workspace.changes()).toEqual([]);
    workspace.sh("echo x > deps/lib/installed; touch deps/new; echo x > made/file; echo built > version.txt");
    expect(await workspace.changes()).toEqual([]);
  });

  test("even once .gitignore no longer hides it, and after a resume", async () => {
    const { repository, lend } = await projectWith(script, { copy_files: [".env", "local/"] });
    repository.write({ ".env": "A=1\n", "local/deep/cert.pem": "cert\n" });
    const first = await lend();
    first.sh(": > .gitignore; echo B=2 >> .env; touch deps/new");
    expect(await first.changes()).toEqual(["M .gitignore"]);
    const resumed = await lend({ files: await first.checkpoint("run") });
    expect(resumed.sh("cat .env local/deep/cert.pem version.txt; touch .env deps/new; rm .gitignore")).toBe(
      "A=1\ncert\nbuilt",
    );
    expect(await resumed.changes()).toEqual(["D .gitignore"]);
  });

  test("but an agent's own edits do, until it takes them back", async () => {
    const { lend } = await projectWith(script);
    const workspace = await lend();
    workspace.sh("echo mine > version.txt; echo back > a.txt; touch made/mine");
    expect(await workspace.changes()).toEqual(["M a.txt", "A made/mine", "M version.txt"]);
    const resumed = await lend({ files: await workspace.checkpoint("run") });
    expect(resumed.sh("cat version.txt a.txt; ls made")).toBe("mine\nback\nfile\nmine");
    resumed.sh("echo built > version.txt; rm a.txt made/mine");
    expect(await resumed.changes()).toEqual([]);
  });

  test("nor does a committed folder that it swapped for a link", async () => {
    const repository = createRepository({ "data/x": "x" });
    const { lend } = await projectWith("rm -r data; ln -s elsewhere data", {}, repository);
    await lend();
    const second = await lend();
    expect(second.sh("readlink data; ln -sfn elsewhere data")).toBe("elsewhere");
    expect(await second.changes()).toEqual([]);
  });
});

describe("set-up runs again only when it must", () => {
  test("not for other workspaces, new commits or a restart", async () => {
    const { repository, lend, runs } = await projectWith(`${INSTALL}; touch -t 200101010000 deps/lib/installed`);
    const [first] = await Promise.all([lend(), lend(), lend()]);
    first.sh("echo poison > deps/lib/installed");
    repository.commit({ "a.txt": "changed\n" });
    await restartPool();
    const later = await lend();
    expect(later.read("deps/lib/installed")).toBe("1\n");
    const { nlink, mtime } = statSync(path.join(later.path, "deps/lib/installed"));
    expect([nlink, mtime.getFullYear(), runs()]).toEqual([1, 2001, 1]);
  });

  test.for([
    ["a lockfile", { "package-lock.json": "2\n" }],
    ["a nested lockfile", { "api/uv.lock": "new\n" }],
    ["a script that it names", { "install.sh": "true\n" }],
    ["a file that it rewrote", { "version.txt": "next\n" }],
    ["a new file where it writes", { made: "committed\n" }],
  ])("but for %s", async ([, change]) => {
    const script = `: ./install.sh; ${INSTALL}; echo built >> version.txt; echo made >> made`;
    const { repository, lend, runs } = await projectWith(script);
    (await lend()).release({ keep: false });
    repository.commit(change);
    const workspace = await lend();
    expect(runs()).toBe(2);
    expect(workspace.read("version.txt")).toBe(`${change["version.txt"] ?? "dev\n"}built\n`);
  });

  test("but for a new command or copied file, also in a kept workspace", async () => {
    const { project, repository, lend, runs } = await projectWith(INSTALL, { copy_files: [".env"] });
    repository.write({ ".env": "A=1\n" });
    (await lend({ holder: "unit" })).release({ keep: true });
    repository.write({ ".env": "A=22\n" });
    const second = await lend({ holder: "unit" });
    expect([second.read(".env"), runs()]).toEqual(["A=22\n", 2]);
    second.release({ keep: false });
    project.settings.setup_command = "touch other";
    expect((await lend()).sh("ls")).toBe("a.txt\nother\npackage-lock.json\nversion.txt");
  });

  test.for([
    ["a file", 'echo "$PWD" > deps/where', "cat deps/where"],
    ["a large binary", '{ head -c 65530 /dev/zero; echo "$PWD"; } > deps/where', "tr -d '\\0' < deps/where"],
    ["a link", 'ln -s "$PWD" deps/where', "readlink deps/where"],
    ["the home folder", 'echo "$PWD" > "$HOME/where"', 'cat "$HOME/where"'],
  ])("but once in each workspace, when %s holds its absolute path", async ([, write, read]) => {
    const { lend, runs } = await projectWith(`${INSTALL}; ${write}`);
    const lent = await Promise.all([lend(), lend()]);
    expect(lent.map((workspace) => workspace.sh(read))).toEqual(lent.map((workspace) => workspace.path));
    await restartPool();
    const again = await lend();
    expect([again.sh(read), runs()]).toEqual([again.path, 2]);
  });

  test("but when a power cut has damaged its saved result", async () => {
    const { lend, snapshots, runs } = await projectWith(INSTALL);
    await lend();
    await restartPool();
    truncateSync(path.join(snapshots, readdirSync(snapshots)[0], "files/deps/lib/installed"));
    expect([(await lend()).read("deps/lib/installed"), runs()]).toEqual(["1\n", 2]);
  });

  test("and old results do not pile up", async () => {
    const { repository, lend, snapshots } = await projectWith(INSTALL);
    for (let version = 0; version < limits.unusedSetups + 3; version += 1) {
      repository.commit({ "package-lock.json": String(version) });
      (await lend()).release({ keep: false });
    }
    await workspacesSettled();
    expect(readdirSync(snapshots)).toHaveLength(limits.unusedSetups + 1);
  });
});

describe("an agent's files cannot shape what others are given", () => {
  test.for(["files", "base"])("when its commit is the %s of a request", async (role) => {
    const { project, lend } = await addProject(createRepository(FILES));
    const agent = await lend();
    agent.sh("echo poison > a.txt");
    const commit = await agent.checkpoint("run");
    project.settings.setup_command = "cp a.txt deps";
    const own = await lend({ [role]: commit });
    expect(own.read("deps")).toBe(role === "base" ? "poison\n" : "one\n");
    expect((await lend()).read("deps")).toBe("one\n");
  });
});

test("submodules that set-up checked out work in every workspace", async () => {
  const repository = createRepository(FILES);
  repository.git("-c", "protocol.file.allow=always", "submodule", "add", createRepository().path, "sub");
  repository.commit();
  const { lend } = await projectWith("git -c protocol.file.allow=always submodule update --init", {}, repository);
  (await lend()).release({ keep: false });
  const workspace = await lend();
  expect(workspace.sh("git status --short; git -C sub log --format=%s; cat sub/README.md")).toBe("Start\n# Test");
  expect(await workspace.changes()).toEqual([]);
});

test("a failed set-up throws its output, and is not saved", async () => {
  const { lend, runs } = await projectWith("touch half; echo no such package; exit 3");
  const failure = { name: "ReinsError", message: expect.stringMatching(/code 3.*no such package/s) };
  await expect(lend()).rejects.toMatchObject(failure);
  await expect(lend()).rejects.toMatchObject(failure);
  expect(runs()).toBe(2);
});

test("a request can be cancelled while set-up runs, or while it waits for another's", async () => {
  const { lend, runs } = await projectWith("exec sleep 600");
  const [leader, waiter] = [new AbortController(), new AbortController()];
  const leading = lend({ signal: leader.signal });
  await expect.poll(runs).toBe(1);
  const waiting = lend({ signal: waiter.signal });
  setTimeout(() => waiter.abort(new Error("Stop waiting")), 100);
  await expect(waiting).rejects.toThrow("Stop waiting");
  leader.abort(new Error("Stop running"));
  await expect(leading).rejects.toThrow("Stop running");
});

describe("copy_files", () => {
  test("makes the secrets in env files known", async () => {
    const repository = createRepository(FILES);
    const env = 'API_KEY="key-value-1"\nexport DB_URL=postgres://app:db-password@db/app\nMODE=development\n';
    repository.write({ ".env": `${env}AUTH_URL=http://localhost\n` });
    await (await addProject(repository, { copy_files: [".env"] })).lend();
    expect(maskSecrets("key-value-1 db-password development")).toBe("[masked] [masked] development");
    expect(maskSecrets("http://localhost")).toBe("http://localhost");
  });

  test("names a file that is missing", async () => {
    const { lend } = await addProject(createRepository(FILES), { copy_files: [".env"] });
    await expect(lend()).rejects.toThrow(/copy_files: There is no file .*\.env/);
  });

  test("follows the person's own link, and never a committed one", async () => {
    const outside = createRepository({ "app.env": "A=1\n" });
    const repository = createRepository(FILES);
    symlinkSync(outside.path, path.join(repository.path, "config"));
    const { lend } = await addProject(repository, { copy_files: ["config/app.env"] });
    expect((await lend()).read("config/app.env")).toBe("A=1\n");
    repository.commit();
    await expect(lend()).rejects.toThrow("config is a symbolic link");
  });
});
