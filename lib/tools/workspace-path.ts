import { readlink, realpath } from "node:fs/promises";
import path from "node:path";
import { z } from "zod";
import { ReinsError } from "@/lib/base/errors";
import { isWithin } from "@/lib/platform/process/visibility";

/** A place inside a workspace, with no symbolic link on the way to it. Nothing need exist there. */
export type WorkspacePath = { given: string; absolute: string; relative: string };

/** Both as in Linux. */
const MAX_LINKS = 40;
const MAX_PATH_CHARS = 4096;

export const pathInput = z
  .string()
  .min(1, "Give a path, such as src/index.ts")
  .max(MAX_PATH_CHARS)
  .refine((given) => !given.includes("\0"), "Leave out the NUL character")
  .describe("Relative to the root of the repository, such as src/index.ts");

/**
 * Follows a path one name at a time, as the kernel would, but never looks at anything outside the workspace.
 * No link changes between this and the use of its result: a run makes one call at a time, and no process outlives
 * its command.
 */
export async function confinePath(workspace: string, given: string): Promise<WorkspacePath> {
  const root = await realpath(workspace);
  const namesOf = (route: string): string[] =>
    (isWithin(workspace, route) ? root + route.slice(workspace.length) : route).split("/");
  const pending = namesOf(given);
  let current = path.isAbsolute(given) ? "/" : root;
  let links = 0;

  for (let name = pending.shift(); name !== undefined; name = pending.shift()) {
    const next = path.join(current, name);
    const target = isWithin(root, next) ? await readlink(next).catch(() => undefined) : undefined;
    if (target === undefined) {
      current = next;
      continue;
    }
    links += 1;
    if (links > MAX_LINKS) {
      throw new ReinsError("invalid_input", `${given} is a loop of symbolic links. Give the path of a real file.`);
    }
    pending.unshift(...namesOf(target));
    current = path.isAbsolute(target) ? "/" : current;
  }

  if (!isWithin(root, current)) {
    const how = links > 0 ? "leads outside the workspace through a symbolic link" : "is outside the workspace";
    throw new ReinsError("forbidden", `${given} ${how}. Give a path inside it, relative to its root.`);
  }
  return { given, absolute: current, relative: path.relative(root, current) };
}

export async function confineWritablePath(workspace: string, given: string): Promise<WorkspacePath> {
  const file = await confinePath(workspace, given);
  // A repository may be checked out on a file system that ignores case.
  if (file.relative.toLowerCase().split("/").includes(".git")) {
    throw new ReinsError(
      "forbidden",
      `${given} is inside .git, which belongs to git. Change the working files instead.`,
    );
  }
  if (given.endsWith("/")) {
    throw new ReinsError("invalid_input", `${given} names a folder. Give the path of a file.`);
  }
  return file;
}
