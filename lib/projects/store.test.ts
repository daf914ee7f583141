import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, renameSync, rmSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { newId } from "@/lib/base/ids";
import { git } from "@/lib/platform/git/run-git";
import { createRepository, openRepository } from "@/lib/testing/repository";
import { fetchTarget, isOnTarget, notePush, remoteOptions, storeOf } from "./store";

function projectOn(repository) {
  return { id: newId("project"), repository: repository.path, credentials: null, targetBranch: "main" };
}

test("ids that differ only by case get folders that differ by more", () => {
  expect(storeOf("App").toLowerCase()).not.toBe(storeOf("app").toLowerCase());
});

test("the store follows the target, for many callers at once", async () => {
  const repository = createRepository();
  const project = projectOn(repository);
  await fetchTarget(project);
  const tip = repository.commit({ "a.txt": "a" });
  const tips = await Promise.all(Array.from({ length: 8 }, () => fetchTarget(project)));
  expect(new Set(tips)).toEqual(new Set([tip]));
});

test("a commit that Reins pushed becomes the target with no transfer, and only while it is the tip", async () => {
  const repository = createRepository();
  const project = projectOn(repository);
  const tip = await fetchTarget(project);
  const store = openRepository(storeOf(project.id));
  const pushed = store.git("commit-tree", `${tip}^{tree}`, "-p", tip, "-m", "Landed");
  repository.git("switch", "--detach");
  store.git("push", repository.path, `${pushed}:refs/heads/main`);
  notePush(project.id, pushed);
  repository.git("config", "uploadpack.hideRefs", "refs/heads");
  expect(await fetchTarget(project)).toBe(pushed);
  expect(await isOnTarget(project.id, pushed)).toBe(true);

  repository.git("config", "--unset", "uploadpack.hideRefs");
  repository.git("switch", "main");
  notePush(project.id, pushed);
  const newer = repository.commit({ "a.txt": "a" });
  expect(await fetchTarget(project)).toBe(newer);
});

test("the store is durable, and stands without the person's repository", async () => {
  const repository = createRepository({ "a.txt": "a" });
  const project = projectOn(repository);
  const tip = await fetchTarget(project);
  rmSync(repository.path, { recursive: true });
  const store = openRepository(storeOf(project.id));
  expect(store.git("show", `${tip}:a.txt`)).toBe("a");
  expect(store.git("config", "core.fsync")).toBe("committed,reference");
  expect(existsSync(path.join(store.path, "objects/info/alternates"))).toBe(false);
});

test("a tip that was force-pushed away survives a collection", async () => {
  const repository = createRepository();
  const project = projectOn(repository);
  const dropped = repository.commit({ "a.txt": "a" });
  await fetchTarget(project);
  repository.git("reset", "--hard", "HEAD~");
  expect(await fetchTarget(project)).toBe(repository.git("rev-parse", "HEAD"));
  const store = openRepository(storeOf(project.id));
  store.git("gc", "--prune=now");
  expect(store.git("cat-file", "-t", dropped)).toBe("commit");
});

test("a branch that is gone is named, though a tag or a longer branch has its name", async () => {
  const repository = createRepository();
  const project = projectOn(repository);
  await fetchTarget(project);
  repository.git("branch", "--move", "main/old");
  repository.git("tag", "main");
  await expect(fetchTarget(project)).rejects.toMatchObject({
    code: "conflict",
    message: expect.stringContaining('no branch "main"'),
  });
});

test("a repository that is gone is not mistaken for the one around it", async () => {
  const inner = path.join(createRepository().path, "inner");
  renameSync(createRepository({ "b.txt": "b" }).path, inner);
  const project = projectOn({ path: inner });
  await fetchTarget(project);
  rmSync(inner, { recursive: true });
  await expect(fetchTarget(project)).rejects.toThrow(`cannot read the repository at ${inner}`);
  mkdirSync(inner);
  await expect(fetchTarget(project)).rejects.toThrow(`cannot read the repository at ${inner}`);
});

test("a shallow clone can be fetched from and pushed to", async () => {
  const origin = createRepository();
  origin.commit({ "a.txt": "a" });
  const shallow = openRepository(`${origin.path}-shallow`);
  execFileSync("git", ["clone", "--quiet", "--depth=1", `file://${origin.path}`, shallow.path]);
  const project = projectOn(shallow);
  const tip = await fetchTarget(project);
  const next = openRepository(storeOf(project.id)).git("commit-tree", `${tip}^{tree}`, "-p", tip, "-m", "Next");
  await git(["push", "--", project.repository, `${next}:refs/heads/next`], remoteOptions(project));
  expect(shallow.git("rev-parse", "next")).toBe(next);
});

test("git may use no transport that runs a program", async () => {
  const project = projectOn(createRepository());
  await fetchTarget(project);
  const ask = git(["-c", "protocol.ext.allow=always", "ls-remote", "--", "ext::true"], remoteOptions(project));
  await expect(ask).rejects.toThrow("transport 'ext' not allowed");
});
