import { spawnSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import type { IncomingMessage, ServerResponse } from "node:http";
import path from "node:path";
import { answerAsGit } from "../git-http";
import { createRepository, openRepository, scratchFolder, type TestRepository } from "../repository";

export type MergeMethod = "merge" | "squash" | "rebase";

export type HostedRepository = {
  bare: TestRepository;
  /** Empty if there is no such branch. */
  tip(branch: string): string;
  /** Commits to a branch as a person, past its protection. */
  push(branch: string, files: Record<string, string>): string;
  /** Returns the commit that GitHub would give as `merge_commit_sha`. */
  merge(head: string, method: MergeMethod): string;
  isMergeable(head: string): boolean;
  serve(request: IncomingMessage, response: ServerResponse, route: string): Promise<void>;
};

const PROTECTION = `#!/bin/sh
if [ -n "$REMOTE_USER" ] && [ "$1" = refs/heads/main ]; then echo "Protected branch update failed." >&2; exit 1; fi
`;

/** A bare repository behind git's own HTTP backend, whose main branch takes no push from there. */
export function hostRepository(): HostedRepository {
  const work = createRepository();
  const bare = openRepository(scratchFolder());
  bare.git("init", "--quiet", "--bare", "--initial-branch", "main");
  work.git("push", "--quiet", bare.path, "main");
  writeFileSync(path.join(bare.path, "hooks/update"), PROTECTION, { mode: 0o755 });

  /** Its refs are never packed, and reading one spares a process for each request. */
  function tip(branch: string): string {
    const file = path.join(bare.path, "refs/heads", branch);
    return existsSync(file) ? readFileSync(file, "utf8").trim() : "";
  }

  function change(branch: string, act: () => unknown): string {
    work.git("fetch", "--quiet", bare.path, "+refs/*:refs/hosted/*");
    work.git("checkout", "--quiet", "--detach", tip(branch));
    act();
    work.git("push", "--quiet", bare.path, `HEAD:refs/heads/${branch}`);
    return tip(branch);
  }

  const methods: Record<MergeMethod, (head: string) => unknown> = {
    merge: (head) => work.git("merge", "--no-ff", "--message", "Merge the pull request", head),
    squash(head) {
      work.git("merge", "--squash", head);
      work.commit({}, "Squash the pull request");
    },
    rebase: (head) => work.git("cherry-pick", `HEAD..${head}`),
  };

  return {
    bare,
    tip,
    push: (branch, files) => change(branch, () => work.commit(files, `Change ${Object.keys(files)}`)),
    merge: (head, method) => change("main", () => methods[method](head)),
    isMergeable: (head) =>
      spawnSync("git", ["merge-tree", "--write-tree", "main", head], { cwd: bare.path }).status === 0,
    serve: (request, response, route) => answerAsGit(bare.path, route, request, response),
  };
}
