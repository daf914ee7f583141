import { z } from "zod";
import { limits } from "@/lib/base/limits";
import { maskSecrets } from "@/lib/platform/masking";
import { type GitQuery, namesIn, queryGit } from "./query-git";
import { linesThatFit, shownName } from "./result-lines";
import { statOf } from "./text-file";
import { defineTool } from "./tool";
import { confinePath, pathInput, type WorkspacePath } from "./workspace-path";

const MAX_MATCHES = 200;
const MAX_PATTERN_CHARS = 2000;
const LINE_CHARS = 300;
const BATCH_FILES = 100;

/** With no index, git walks the real folders. It follows no link, and enters submodules and nested repositories. */
const GREP = ["grep", "--no-index", "--perl-regexp", "-I", "-z"];

type Batch = { files: string[]; bytes: number; oversize: number };
type Found = { matches: string[]; oversize: number };

export const searchTool = defineTool({
  name: "search",
  description:
    "Find lines in the repository's text files that match a Perl-compatible regular expression, as path:line:text. " +
    "New files are included, and files that git ignores are left out. Escape punctuation that you mean literally, " +
    "as in `parse\\(`, and start with `(?i)` to ignore case. A match lies within one line. " +
    "Use this to find where something is defined or used, then read_file with an offset to see it in context.",
  input: z.strictObject({
    pattern: z
      .string()
      .max(MAX_PATTERN_CHARS)
      .refine((pattern) => /^[^\n\0]+$/.test(pattern), "Give a pattern on one line, since each line is matched alone")
      .describe("A regular expression, such as function\\s+parse"),
    path: pathInput.optional().describe("One file or folder to search, not a glob. Leave it out to search everywhere"),
  }),
  files: "reads",
  subject: ({ pattern, path }) => (path === undefined ? pattern : `${pattern} in ${path}`),
  async run({ pattern, path = "." }, context) {
    const { root, query } = await queryGit(context);
    const scope = await confinePath(root, path);
    const files = (await statOf(scope)).isDirectory() ? await candidates(query, pattern, scope) : [scope.relative];
    return report(await firstMatches(query, pattern, root, files));
  },
});

/** Names come first and lines later, so that a pattern which matches everything cannot fill the server's memory. */
async function candidates(query: GitQuery, pattern: string, scope: WorkspacePath): Promise<string[]> {
  const within = ["--exclude-standard", "--", scope.relative || "."];
  const [matching, trackedThoughIgnored] = await Promise.all([
    query([...GREP, "--files-with-matches", "-e", pattern, ...within]),
    query(["ls-files", "-z", "--cached", "--ignored", ...within]),
  ]);
  return [...new Set(namesIn(matching + trackedThoughIgnored))].sort();
}

/** Stops as soon as there are more matches than can be shown. */
async function firstMatches(query: GitQuery, pattern: string, root: string, files: string[]): Promise<Found> {
  const grep = [...GREP, "--line-number", `--max-count=${MAX_MATCHES + 1}`, "-e", pattern, "--"];
  const found: Found = { matches: [], oversize: 0 };
  for await (const batch of batches(root, files)) {
    found.oversize += batch.oversize;
    const output = batch.files.length === 0 ? "" : await query([...grep, ...batch.files]);
    for (const [, file = "", line, text = ""] of output.matchAll(/([^\0]+)\0(\d+)\0([^\n]*)\n/gy)) {
      found.matches.push(`${shownName(file)}:${line}:${shorten(text)}`);
      if (found.matches.length > MAX_MATCHES) {
        return found;
      }
    }
  }
  return found;
}

async function* batches(root: string, files: string[]): AsyncGenerator<Batch> {
  let batch: Batch = { files: [], bytes: 0, oversize: 0 };
  for (const file of files) {
    const size = await sizeOfPlainFile(root, file);
    if (size > limits.toolFileBytes) {
      batch.oversize += 1;
    } else if (size > 0) {
      batch.files.push(file);
      batch.bytes += size;
    }
    if (batch.files.length === BATCH_FILES || batch.bytes > limits.toolFileBytes) {
      yield batch;
      batch = { files: [], bytes: 0, oversize: 0 };
    }
  }
  yield batch;
}

/** Zero for what has gone, is not a regular file, or lies behind a link. */
async function sizeOfPlainFile(root: string, name: string): Promise<number> {
  const file = await confinePath(root, name).catch(() => undefined);
  const stats = file?.relative === name ? await statOf(file).catch(() => undefined) : undefined;
  return stats?.isFile() ? stats.size : 0;
}

/** Masks first, because the cut could fall in the middle of a secret. */
function shorten(line: string): string {
  const text = maskSecrets(line).trimEnd();
  return text.length > LINE_CHARS ? `${text.slice(0, LINE_CHARS).toWellFormed()} [line cut]` : text;
}

function report({ matches, oversize }: Found): string {
  const shown = linesThatFit(matches.slice(0, MAX_MATCHES));
  const lines = shown.length === 0 ? ["No matches."] : [...shown];
  if (shown.length < matches.length) {
    lines.push(`[Only the first ${shown.length} matches are shown. Narrow the pattern, or give a path.]`);
  }
  if (oversize > 0) {
    lines.push(`[Files too large to search, which may also match: ${oversize}. Use the shell for them.]`);
  }
  return lines.join("\n");
}
