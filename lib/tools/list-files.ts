import { runInNewContext } from "node:vm";
import picomatch from "picomatch";
import { z } from "zod";
import { ReinsError } from "@/lib/base/errors";
import { type GitQuery, namesIn, queryGit } from "./query-git";
import { linesThatFit, shownName } from "./result-lines";
import { defineTool } from "./tool";
import { confinePath, pathInput } from "./workspace-path";

const MAX_PATHS = 500;
const MAX_PATTERN_CHARS = 500;
const MATCH_MS = 1000;

export const listFilesTool = defineTool({
  name: "list_files",
  description:
    "List the repository's files whose paths match a glob, new files included. Files that git ignores are left out. " +
    "`*` shows the top level, `src/*` one folder, `src/**` all beneath it, and `**/*.{ts,tsx}` those files anywhere. " +
    "Folders end in a slash. In a large repository start with `*` and narrow down. To look inside files, use search.",
  input: z.strictObject({
    pattern: pathInput.max(MAX_PATTERN_CHARS).describe("A glob from the root of the repository, such as **/*.test.ts"),
  }),
  files: "reads",
  subject: ({ pattern }) => pattern,
  async run({ pattern }, context) {
    const { root, query } = await queryGit(context);
    const { relative: glob } = await confinePath(root, pattern);
    const matches = matching(await currentFiles(query), glob);
    if (matches.length === 0) {
      const hint = glob.includes("/") ? "" : ` To look in every folder, use **/${glob}.`;
      return `No files match ${pattern}.${hint}`;
    }
    const shown = linesThatFit(matches.slice(0, MAX_PATHS).map(shownName));
    const cut = `[The first ${shown.length} of ${matches.length} paths. Narrow the pattern to see others.]`;
    return [...shown, ...(shown.length < matches.length ? [cut] : [])].join("\n");
  },
});

/** Git's index is as old as the last checkpoint, so this takes away what has gone since. */
async function currentFiles(query: GitQuery): Promise<string[]> {
  const entries = namesIn(
    await query(["ls-files", "-z", "-t", "--cached", "--deleted", "--others", "--exclude-standard"]),
  );
  const tagged = (tag: string): string[] => entries.filter((entry) => entry[0] === tag).map((entry) => entry.slice(2));
  const removed = new Set(tagged("R"));
  const added = new Set(tagged("?"));
  const remains = (file: string): boolean => !removed.has(file) && !foldersOf(file).some((folder) => added.has(folder));
  // The workspace marks each submodule as skip-worktree.
  const submodules = tagged("S").map((folder) => `${folder}/`);
  return [...tagged("H").filter(remains), ...submodules, ...added];
}

function foldersOf(file: string): string[] {
  return [...file.matchAll(/\//g)].map((slash) => file.slice(0, slash.index));
}

function matching(files: string[], glob: string): string[] {
  const folders = new Set(files.flatMap(foldersOf));
  if (glob === "" || folders.has(glob)) {
    return files.filter((file) => glob === "" || file.startsWith(`${glob}/`)).sort();
  }
  const listedFolders = glob.includes("**") ? [] : [...folders].map((folder) => `${folder}/`);
  const paths = [...new Set([...listedFolders, ...files])];
  // Parentheses are part of a name, as in app/(shop)/page.tsx. Picomatch would take them for a group.
  const isMatch = picomatch(glob.replace(/(?<!\\)[()]/g, "\\$&"), { dot: true, flags: "s" });
  const filter = (): string[] => paths.filter((file) => isMatch(file.replace(/\/$/, ""))).sort();
  try {
    // A glob becomes a regular expression that may backtrack, and only a vm's time limit can interrupt one.
    return runInNewContext("filter()", { filter }, { timeout: MATCH_MS });
  } catch {
    throw new ReinsError("invalid_input", "pattern: This glob takes too long to match. Use fewer wildcards.");
  }
}
