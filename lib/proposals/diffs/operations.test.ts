import { chmodSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import path from "node:path";
import { call } from "@orpc/server";
import { beforeAll, describe, expect, test } from "vitest";
import type { Actor } from "@/lib/access/actor";
import { newId } from "@/lib/base/ids";
import { limits } from "@/lib/base/limits";
import { transact } from "@/lib/platform/db/transact";
import { rememberSecret } from "@/lib/platform/masking";
import { fetchTarget } from "@/lib/projects/store";
import { createActor } from "@/lib/testing/database";
import { createRepository } from "@/lib/testing/repository";
import { addProject, withWorkspaces } from "@/lib/testing/workspaces";
import { storeProposal } from "../draft-proposal";
import { proposalOperations } from "../operations";
import { projectDiffOperations, proposalDiffOperations } from "./operations";
import { WHOLE_FILE } from "./schema";

withWorkspaces();

let viewer: Actor;
beforeAll(async () => {
  viewer = await createActor("viewer");
});

const ask = (operation, input, actor = viewer) => call(operation, input, { context: { actor } });
const numbered = (count) => Array.from({ length: count }, (_, index) => `line ${index + 1}\n`).join("");

/** A project with two commits. `change` is the files of the second, or a function that makes it. */
async function compare(before, change) {
  const repository = createRepository(before);
  const from = repository.git("rev-parse", "HEAD");
  const to = typeof change === "function" ? change(repository) : repository.commit(change);
  const { project } = await addProject(repository);
  await fetchTarget(project);
  const range = { id: project.id, from, to };
  const { files } = await ask(projectDiffOperations.changes, range);
  const diff = (name, more = {}) => ask(projectDiffOperations.diff, { ...range, path: name, ...more });
  return { repository, range, files, diff };
}

function propose({ range, files }, unitId = newId("unit")) {
  const text = { title: "Change", summary: "", excerpt: "" };
  const draft = {
    ...text,
    id: newId("proposal"),
    baseCommit: range.from,
    commit: range.to,
    files,
    flags: [],
    evidence: [],
  };
  const place = { projectId: range.id, goalId: newId("goal"), unitId };
  const standing = { ...place, gate: "workspace", branch: "target", scripted: false, needsPerson: null, runIds: [] };
  return transact((tx) => storeProposal(tx, draft, standing));
}

describe("a file's patch", () => {
  test("holds the lines of an added, a changed and a deleted file", async () => {
    const { files, diff } = await compare({ "changed.txt": "old\n", "deleted.txt": "gone\n" }, (repository) => {
      repository.git("rm", "--quiet", "deleted.txt");
      return repository.commit({ "added.txt": "no newline", "changed.txt": "new \n", "empty.txt": "" });
    });
    expect(files.map(({ status }) => status)).toEqual(["added", "modified", "deleted", "added"]);
    expect((await diff("added.txt")).patch).toBe("@@ -0,0 +1 @@\n+no newline\n\\ No newline at end of file\n");
    expect((await diff("changed.txt")).patch).toBe("@@ -1 +1 @@\n-old\n+new \n");
    expect((await diff("deleted.txt")).patch).toBe("@@ -1 +0,0 @@\n-gone\n");
    expect(await diff("empty.txt")).toMatchObject({ kind: "text", patch: "" });
  });

  test("has as much context as is asked for", async () => {
    const { diff } = await compare({ a: numbered(100) }, { a: numbered(100).replace("line 50", "half") });
    expect((await diff("a")).patch).toMatch(/^@@ -47,7 \+47,7 @@/);
    expect((await diff("a", { context: "10" })).patch).toMatch(/^@@ -40,21 /);
    expect((await diff("a", { context: WHOLE_FILE })).patch).toMatch(/^@@ -1,100 /);
    await expect(diff("a", { context: -1 })).rejects.toMatchObject({ code: "BAD_REQUEST" });
  });

  test("shows only what changed in a renamed file", async () => {
    const { diff } = await compare({ "old.txt": numbered(20) }, (repository) => {
      repository.git("mv", "old.txt", "new.txt");
      return repository.commit({ "new.txt": numbered(21) });
    });
    const patch = "@@ -20,0 +21 @@ line 20\n+line 21\n";
    expect(await diff("new.txt", { context: 0 })).toMatchObject({ status: "renamed", old_path: "old.txt", patch });
  });

  test("is found under any name, and never under another file's", async () => {
    const odd = ["*", "--stat", ":(top)a", 'a "b"\\c', "line\nbreak", "tab\t", "naïve/日本語", "caf\ufffde9"];
    const { files, diff } = await compare(undefined, (repository) => {
      for (const byte of [0xe8, 0xe9]) {
        writeFileSync(Buffer.concat([Buffer.from(`${repository.path}/caf`), Buffer.of(byte)]), `${byte}\n`);
      }
      return repository.commit(Object.fromEntries(odd.map((name, index) => [name, `${index}\n`])));
    });
    const found = await Promise.all(
      files.map(async (file) => [file.path, (await diff(file.path)).patch.split("+").at(-1)]),
    );
    expect(Object.fromEntries(found)).toEqual({
      ...Object.fromEntries(odd.slice(0, -1).map((name, index) => [name, `${index}\n`])),
      "caf\ufffdef\ufffdbf\ufffdbde9": "7\n",
      "caf\ufffde8": "232\n",
      "caf\ufffde9": "233\n",
    });
  });

  test("says what a mode change, a link and a submodule are", async () => {
    const pinned = "1".repeat(40);
    const { diff } = await compare({ "run.sh": "true\n", link: "a file\n" }, (repository) => {
      chmodSync(path.join(repository.path, "run.sh"), 0o755);
      rmSync(path.join(repository.path, "link"));
      symlinkSync("run.sh", path.join(repository.path, "link"));
      repository.git("add", "--all");
      repository.git("update-index", "--add", "--cacheinfo", `160000,${pinned},library`);
      repository.git("commit", "--quiet", "--message", "Change kinds");
      return repository.git("rev-parse", "HEAD");
    });
    expect(await diff("run.sh")).toMatchObject({ old_mode: "100644", mode: "100755", kind: "text", patch: "" });
    expect(await diff("link")).toMatchObject({ mode: "120000", patch: expect.stringContaining("-a file\n+run.sh\n") });
    expect(await diff("library")).toMatchObject({ kind: "submodule", blob: pinned, patch: "" });
  });

  test("gives the size, and no lines, of a binary or too large file", async () => {
    const huge = "x\n".repeat(limits.diffFileBytes / 2 + 1);
    const { diff } = await compare({ image: Buffer.of(0, 1) }, { image: Buffer.of(0, 1, 2), huge });
    expect(await diff("image")).toMatchObject({ kind: "binary", patch: "", old_bytes: 2, bytes: 3 });
    expect(await diff("huge")).toMatchObject({ kind: "too_large", patch: "", old_bytes: 0, bytes: huge.length });
  });

  test("masks known secrets, as the whole patch does", async () => {
    rememberSecret("a-provider-key");
    const comparison = await compare(undefined, { config: "key=a-provider-key\n" });
    expect((await comparison.diff("config")).patch).toContain("+key=[masked]\n");
    const whole = await ask(proposalDiffOperations.diff, { id: (await propose(comparison)).id });
    expect(await whole.text()).toContain("+key=[masked]\n");
  });
});

test("an unknown project, commit or path is named", async () => {
  const { range, files, diff } = await compare(undefined, { a: "a\n" });
  const missing = (text) => ({ code: "not_found", message: expect.stringContaining(text) });
  const unknown = "f".repeat(40);
  const changes = (more) => ask(projectDiffOperations.changes, { ...range, ...more });
  await expect(changes({ id: "nowhere" })).rejects.toMatchObject(missing('no project "nowhere"'));
  await expect(changes({ from: unknown })).rejects.toMatchObject(missing(`from: Reins holds no commit ${unknown}`));
  await expect(diff("a", { to: files[0].blob })).rejects.toMatchObject(missing("to: Reins holds no commit"));
  await expect(diff("README.md")).rejects.toMatchObject(missing("path:"));
  await expect(changes({ to: "HEAD" })).rejects.toMatchObject({ code: "BAD_REQUEST" });
});

test("a proposal's whole patch applies to its base", async () => {
  const comparison = await compare({ a: numbered(9) }, { a: numbered(10), "new folder/é": "new\n" });
  const { repository, range } = comparison;
  const patch = await ask(proposalDiffOperations.diff, { id: (await propose(comparison)).id });
  repository.git("checkout", "--quiet", range.from);
  repository.write({ ".git/change.diff": await patch.text() });
  repository.git("apply", "--index", ".git/change.diff");
  expect(repository.git("write-tree")).toBe(repository.git("rev-parse", `${range.to}^{tree}`));
});

test("a proposal and its files can be read apart", async () => {
  const comparison = await compare(undefined, { a: "a\n" });
  const { id, goalId, unitId } = await propose(comparison);
  const work = { title: "Change", settings: "{}", status: "running" };
  await transact(async (tx) => {
    const goal = { id: goalId, objective: "", ownerId: viewer.id, staffing: "{}", rootId: unitId };
    await tx.goal.create({ data: { ...work, ...goal } });
    await tx.unit.create({ data: { ...work, id: unitId, goalId, kind: "task", key: "root", depth: 0, prompt: "" } });
  });
  expect(await ask(proposalOperations.get, { id, omit: "files" })).toMatchObject({ file_count: 1, files: [] });
  expect(await ask(proposalDiffOperations.changes, { id })).toEqual({ files: comparison.files });
});

test("a viewed mark is one person's, carries over to the unit's next proposal, and can be taken off", async () => {
  const comparison = await compare(undefined, { a: "a\n" });
  const first = await propose(comparison);
  const mark = { path: "a", blob: comparison.files[0].blob };
  const marks = async ({ id }, actor) => (await ask(proposalDiffOperations.viewed, { id }, actor)).files;
  await ask(proposalDiffOperations.markViewed, { id: first.id, ...mark });
  await ask(proposalDiffOperations.markViewed, { id: first.id, ...mark });

  const second = await propose(comparison, first.unitId);
  expect(await marks(second)).toEqual([mark]);
  expect(await marks(second, await createActor("viewer"))).toEqual([]);
  expect(await marks(await propose(comparison))).toEqual([]);

  const stray = ask(proposalDiffOperations.markViewed, { id: second.id, ...mark, path: "b" });
  await expect(stray).rejects.toMatchObject({ code: "not_found" });
  await ask(proposalDiffOperations.markViewed, { id: second.id, ...mark, viewed: false });
  expect(await marks(first)).toEqual([]);
});
