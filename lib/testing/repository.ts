import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, writeFileSync } from "node:fs";
import { devNull, tmpdir } from "node:os";
import path from "node:path";

type Files = Record<string, string | Buffer>;

export type TestRepository = {
  path: string;
  git(...args: string[]): string;
  write(files: Files): void;
  /** Commits everything, and returns the commit. */
  commit(files?: Files, message?: string): string;
};

const identity = { NAME: "Test", EMAIL: "test@example.com" };

export function scratchFolder(): string {
  return mkdtempSync(path.join(tmpdir(), "scratch-"));
}

export function openRepository(folder: string): TestRepository {
  const env = {
    ...process.env,
    GIT_CONFIG_GLOBAL: devNull,
    GIT_AUTHOR_NAME: identity.NAME,
    GIT_AUTHOR_EMAIL: identity.EMAIL,
    GIT_COMMITTER_NAME: identity.NAME,
    GIT_COMMITTER_EMAIL: identity.EMAIL,
  };
  const git = (...args: string[]): string =>
    execFileSync("git", args, { cwd: folder, env, encoding: "utf8", stdio: "pipe", maxBuffer: 2 ** 28 }).trimEnd();
  const write = (files: Files): void => {
    for (const [name, content] of Object.entries(files)) {
      mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
      writeFileSync(path.join(folder, name), content);
    }
  };
  const commit = (files: Files = {}, message = "Change files"): string => {
    write(files);
    git("add", "--all");
    git("commit", "--quiet", "--allow-empty", "--message", message);
    return git("rev-parse", "HEAD");
  };
  return { path: folder, git, write, commit };
}

/** A throwaway repository with one commit, checked out on `branch`. */
export function createRepository(files: Files = { "README.md": "# Test\n" }, branch = "main"): TestRepository {
  const repository = openRepository(scratchFolder());
  repository.git("init", "--quiet", "--initial-branch", branch);
  repository.commit(files, "Start");
  return repository;
}
