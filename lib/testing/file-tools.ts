import { execFileSync } from "node:child_process";
import { readFileSync, symlinkSync } from "node:fs";
import path from "node:path";
import { tryGit } from "@/lib/platform/git/run-git";
import type { Tool, ToolContext } from "@/lib/tools/tool";
import { createRepository, type TestRepository } from "./repository";

export type ToolRepository = TestRepository & {
  call(tool: Tool, input: unknown, signal?: AbortSignal): Promise<string>;
  read(name: string): Buffer;
  link(name: string, target: string): void;
  fifo(name: string): void;
};

/** A throwaway repository that stands in for a workspace, for calling the file tools. */
export function createToolRepository(files?: Record<string, string | Buffer>): ToolRepository {
  const repository = createRepository(files);
  const root = repository.path;
  const contextFor = (signal: AbortSignal): ToolContext => ({
    signal,
    workspace: async () => ({ path: root, git: (args, stop) => tryGit(args, { cwd: root, signal: stop }) }),
    runCommand: () => Promise.reject(new Error("A file tool must not run a command.")),
    ask: () => Promise.reject(new Error("A file tool must not ask a person.")),
  });
  return {
    ...repository,
    call: async (tool, input, signal = new AbortController().signal) => tool.prepare(input).run(contextFor(signal)),
    read: (name) => readFileSync(path.join(root, name)),
    link: (name, target) => symlinkSync(target, path.join(root, name)),
    fifo: (name) => execFileSync("mkfifo", [path.join(root, name)]),
  };
}
