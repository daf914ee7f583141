import { execFileSync } from "node:child_process";
import { existsSync, lstatSync, mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import path from "node:path";
import * as fc from "fast-check";
import { expect, test, vi } from "vitest";
import { dataPath } from "@/lib/platform/config";
import { runByDeputy } from "@/lib/platform/process/deputy";
import { needsSandbox } from "@/lib/testing/commands";
import { createRepository, scratchFolder } from "@/lib/testing/repository";
import { addProject, withWorkspaces } from "@/lib/testing/workspaces";

vi.mock("@/lib/platform/process/deputy", { spy: true });

withWorkspaces();

const FILES = { "a.txt": "one\n", "src/b.txt": "two\n", ".gitignore": "ignored*\n" };
const GITLINK = "1".repeat(40);

async function lendOn(files = FILES) {
  const added = await addProject(createRepository(files));
  return { ...added, workspace: await added.lend() };
}

function repositoryWithSubmodule() {
  const repository = createRepository({
    ".gitmodules": '[submodule "sub"]\npath = sub\nurl = ../sub\nignore = none\n',
  });
  repository.git("update-index", "--add", "--cacheinfo", `160000,${GITLINK},sub`);
  repository.git("commit", "--quiet", "--message", "Add a submodule");
  return repository;
}

test("checkpoints chain under one ref for the run", async () => {
  const { store, workspace } = await lendOn();
  expect(await workspace.checkpoint("run")).toBe(workspace.base);
  workspace.sh("echo edited > a.txt");
  const first = await workspace.checkpoint("run");
  workspace.sh("rm src/b.txt");
  const [second, again] = await Promise.all([workspace.checkpoint("run"), workspace.checkpoint("run")]);
  expect(again).toBe(second);
  expect(store.git("rev-list", "refs/reins/runs/run").split("\n")).toEqual([second, first, workspace.base]);
  await workspace.checkpoint("next");
  expect(store.git("rev-parse", "refs/reins/runs/next")).toBe(second);
});

test("with no change a checkpoint starts no process, whatever happens in ignored folders", async () => {
  const { workspace } = await lendOn();
  workspace.sh("echo edited > a.txt; mkdir ignored; echo '*' > ignored/.gitignore");
  const first = await workspace.checkpoint("run");
  workspace.sh("touch ignored/more; git commit -qam Edit");
  vi.mocked(runByDeputy).mockClear();
  expect([await workspace.checkpoint("run"), await workspace.checkpoint("run")]).toEqual([first, first]);
  expect(runByDeputy).not.toHaveBeenCalled();
});

test("a file that was only touched makes no commit", async () => {
  const { workspace } = await lendOn();
  workspace.sh("touch a.txt; mkdir empty; mkfifo pipe");
  expect(await workspace.checkpoint("run")).toBe(workspace.base);
});

test("an edit that keeps the size and the time is seen, again and again", async () => {
  const { store, workspace } = await lendOn();
  for (const text of ["abc", "def", "ghi"]) {
    workspace.sh(`echo ${text} > a.txt; touch -t 200001010000 a.txt`);
    expect(store.git("show", `${await workspace.checkpoint("run")}:a.txt`)).toBe(text);
  }
});

test.for([
  ["commits", "git add -A; git commit -qm Work"],
  ["switches branch", "git checkout -q --orphan other"],
  ["hides a file from its index", "git update-index --assume-unchanged a.txt; echo c.txt > .git/info/exclude"],
  ["deletes its git directory", "rm -rf .git"],
  ["takes all permissions away", "chmod 000 a.txt c.txt src ."],
])("the checkpoint is the files when the agent %s", async ([, script]) => {
  const { workspace } = await lendOn();
  workspace.sh(`echo edited > a.txt; echo new > c.txt; ${script}`);
  expect(await workspace.changes()).toEqual(["M a.txt", "A c.txt"]);
});

test("new files follow .gitignore as it is now, and committed ones ignore it", async () => {
  const repository = createRepository({ "ignored/kept.txt": "kept\n" });
  repository.commit(FILES);
  const workspace = await (await addProject(repository)).lend();
  workspace.sh("mkdir out ignored2; touch out/x ignored2/y ignored/z; echo edited > ignored/kept.txt");
  expect(await workspace.changes()).toEqual(["M ignored/kept.txt", "A out/x"]);
  workspace.sh("echo out > .gitignore");
  expect(await workspace.changes()).toEqual(["M .gitignore", "M ignored/kept.txt", "A ignored/z", "A ignored2/y"]);
});

test("a nested repository's files become ordinary files", async () => {
  const { workspace } = await lendOn();
  workspace.sh(`git init -q empty; touch empty/x; git init -q src; touch src/c.txt
    git init -q full; cd full; git init -q inner; touch y inner/z; git add y; git -c user.name=a -c user.email=a@example.com commit -qm y`);
  expect(await workspace.changes()).toEqual(["A empty/x", "A full/inner/z", "A full/y", "A src/c.txt"]);
});

test("no hook, monitor or filter of the agent's is ever run", async () => {
  const { lend } = await addProject(repositoryWithSubmodule());
  const workspace = await lend();
  const marker = path.join(scratchFolder(), "ran");
  workspace.sh(`for folder in sub nested .; do (
    git init -q $folder; cd $folder; echo 1 > f; git add f; git -c user.name=a -c user.email=a@example.com commit -qm f
    echo '* filter=x' > .gitattributes; echo 2 > f; mkdir -p .git/hooks
    for key in core.fsmonitor filter.x.clean filter.x.smudge; do git config $key 'touch ${marker}; cat'; done
    for hook in post-index-change reference-transaction post-checkout; do
      printf '#!/bin/sh\\ntouch ${marker}' > .git/hooks/$hook; chmod +x .git/hooks/$hook
    done
  ) done`);
  await workspace.checkpoint("run");
  expect((await workspace.git(["status", "--short"])).exitCode).toBe(0);
  workspace.release({ keep: false });
  await lend();
  expect(existsSync(marker)).toBe(false);
});

test("a submodule stays as it is unless its folder goes", async () => {
  const { store, lend } = await addProject(repositoryWithSubmodule());
  const workspace = await lend();
  workspace.sh("touch sub/inside; echo edited > a.txt");
  expect(await workspace.changes()).toEqual(["A a.txt"]);
  workspace.sh("rm -r sub");
  expect(await workspace.changes()).toEqual(["A a.txt", "D sub"]);
  workspace.sh("mkdir sub");
  expect(store.git("ls-tree", await workspace.checkpoint("run"), "sub")).toBe(`160000 commit ${GITLINK}\tsub`);
});

test("an LFS pointer stays a pointer", async () => {
  const pointer = `version https://git-lfs.github.com/spec/v1\noid sha256:${"a".repeat(64)}\nsize 12\n`;
  const repository = createRepository({ "big.bin": pointer });
  repository.write({ ".gitattributes": "*.bin filter=lfs diff=lfs merge=lfs -text\n" });
  repository.git("add", ".gitattributes");
  repository.git("commit", "--quiet", "--message", "Use LFS");
  const { store, lend } = await addProject(repository);
  const workspace = await lend();
  expect(workspace.read("big.bin")).toBe(pointer);
  workspace.sh("mv big.bin moved.bin");
  expect(store.git("show", `${await workspace.checkpoint("run")}:moved.bin`)).toBe(pointer.trimEnd());
});

test.for([
  ["no attributes", "", "a\r\nb\r\n", "a\r\nb\r\nc\r\n"],
  ["text=auto over committed CRLF", "* text=auto", "a\r\nb\r\n", "a\r\nb\r\nc\r\n"],
  ["eol=crlf", "*.txt text eol=crlf", "a\nb\n", "a\nb\nc\n"],
])("line endings are kept with %s", async ([, attributes, committed, stored]) => {
  const repository = createRepository({ "edited.txt": committed, "alone.txt": "x\r\n" });
  repository.write({ ".gitattributes": attributes });
  repository.git("add", ".gitattributes");
  repository.git("commit", "--quiet", "--message", "Set attributes");
  const { store, lend } = await addProject(repository);
  const workspace = await lend();
  expect(workspace.read("edited.txt")).toBe("a\r\nb\r\n");
  workspace.sh("printf 'c\\r\\n' >> edited.txt");
  expect(await workspace.changes()).toEqual(["M edited.txt"]);
  expect(store.git("cat-file", "-s", "refs/reins/runs/run:edited.txt")).toBe(String(stored.length));
});

test("odd names and binary files come through, out and back", async () => {
  const texts = ["new\nline", "-dash", `"quo'te`, "*", "[a].txt", ":colon", ":(top)x", "back\\slash", " é ", "tab\t"];
  const names = [...texts.map((name) => Buffer.from(name)), Buffer.from([0xff, 0xfe])];
  const bytes = Buffer.from([0, 255, 13, 10, 128]);
  const at = (root, ...parts) =>
    Buffer.concat([Buffer.from(root), ...parts.flatMap((part) => [Buffer.from("/"), part])]);
  const { workspace, lend } = await lendOn();
  for (const name of names) {
    mkdirSync(at(workspace.path, name));
    writeFileSync(at(workspace.path, name, name), bytes);
  }
  const files = await workspace.checkpoint("run");
  const copy = await lend({ base: files });
  expect(names.map((name) => readFileSync(at(copy.path, name, name)))).toEqual(names.map(() => bytes));
  for (const name of names) {
    rmSync(at(copy.path, name, name));
  }
  expect(await copy.changes()).toEqual(names.map(() => expect.stringMatching(/^D /)));
  workspace.release({ keep: false });
  expect((await lend()).sh("ls")).toBe("a.txt\nsrc");
});

test("after any edits, a checkpoint holds what git itself would add, and restores to the same", async () => {
  const { store, lend } = await addProject(createRepository({ a: "a", "b/a": "ba", "b/b/a": "bba" }));
  const place = fc.array(fc.constantFrom("a", "b"), { minLength: 1, maxLength: 3 });
  const edit = fc.record({ place, kind: fc.constantFrom("file", "program", "link", "delete"), text: fc.nat(2) });
  const apply = (root, { place, kind, text }) => {
    let at = root;
    for (const part of place.slice(0, -1)) {
      at = path.join(at, part);
      if (!lstatSync(at, { throwIfNoEntry: false })?.isDirectory()) {
        rmSync(at, { force: true });
        mkdirSync(at);
      }
    }
    const file = path.join(root, ...place);
    rmSync(file, { recursive: true, force: true });
    if (kind === "link") {
      symlinkSync(["a", "b", ".."][text], file);
    } else if (kind !== "delete") {
      writeFileSync(file, String(text), { mode: kind === "program" ? 0o755 : 0o644 });
    }
  };
  const treeIn = (workspace) => workspace.sh("rm .git/index; git add -A; git write-tree");
  const property = fc.property(
    fc.array(fc.array(edit, { maxLength: 3 }), { minLength: 1, maxLength: 3 }),
    async (steps) => {
      let workspace = await lend();
      expect(treeIn(workspace)).toBe(store.git("rev-parse", `${workspace.base}^{tree}`));
      for (const edits of steps) {
        for (const one of edits) {
          apply(workspace.path, one);
        }
        const files = await workspace.checkpoint("run");
        const tree = store.git("rev-parse", `${files}^{tree}`);
        if (edits.length % 2 === 0) {
          workspace.release({ keep: false });
          workspace = await lend({ files });
        }
        expect(treeIn(workspace)).toBe(tree);
      }
      workspace.release({ keep: false });
    },
  );
  await fc.assert(property, { numRuns: 12 });
});

test("a checkpoint of a busy workspace is read by a git that cannot see the data folder", async (context) => {
  await needsSandbox(context);
  const { store, workspace } = await lendOn();
  writeFileSync(dataPath("secret"), "");
  workspace.sh("echo edited > a.txt");
  const commit = await workspace.checkpoint("run", { busy: true });
  expect(store.git("show", `${commit}:a.txt`)).toBe("edited");
  const commands = vi.mocked(runByDeputy).mock.calls.map(([{ argv }]) => argv);
  const [launcher, ...args] = commands.findLast((argv) => argv.includes("--add"));
  const inItsPlace = [...args.slice(0, args.indexOf("git")), "ls", dataPath()];
  expect(execFileSync(launcher, inItsPlace, { encoding: "utf8" })).not.toContain("secret");
});
