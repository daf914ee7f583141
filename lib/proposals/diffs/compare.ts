import { ReinsError } from "@/lib/base/errors";
import { singleton } from "@/lib/base/singleton";
import { db } from "@/lib/platform/db/connection";
import { tryGit } from "@/lib/platform/git/run-git";
import { projectRow } from "@/lib/projects/project";
import { storeOf } from "@/lib/projects/store";
import { changedEntries, changedFiles } from "../changed-files";
import type { ChangedEntry, ChangedFile } from "../schema";
import type { CommitRange } from "./schema";

const KEPT_COMPARISONS = 8;

/** A page asks for one file after another, and each would otherwise compare both trees again. Oldest first. */
const recent = singleton("proposals.comparisons", () => new Map<string, Promise<Map<string, ChangedEntry>>>());

async function requireCommits({ id, from, to }: CommitRange): Promise<void> {
  const { stdout } = await tryGit(["cat-file", "--batch-check=%(objecttype)"], {
    gitDir: storeOf(id),
    input: `${from}\n${to}\n`,
  });
  const [fromType, toType] = stdout.toString().split("\n");
  if (fromType !== "commit" || toType !== "commit") {
    const [field, commit] = fromType === "commit" ? ["to", to] : ["from", from];
    throw new ReinsError(
      "not_found",
      `${field}: Reins holds no commit ${commit} of "${id}". Give one that a run or a proposal names.`,
    );
  }
}

export async function listChanges(range: CommitRange): Promise<ChangedFile[]> {
  await projectRow(db(), range.id);
  await requireCommits(range);
  return changedFiles(storeOf(range.id), range.from, range.to);
}

async function entriesByPath(range: CommitRange): Promise<Map<string, ChangedEntry>> {
  await requireCommits(range);
  const entries = await changedEntries(storeOf(range.id), range.from, range.to);
  return new Map(entries.map((entry) => [entry.path, entry]));
}

function recentEntries(range: CommitRange): Promise<Map<string, ChangedEntry>> {
  const key = `${range.id} ${range.from} ${range.to}`;
  const entries = recent.get(key) ?? entriesByPath(range);
  entries.catch(() => recent.delete(key));
  recent.delete(key);
  recent.set(key, entries);
  for (const old of [...recent.keys()].slice(0, -KEPT_COMPARISONS)) {
    recent.delete(old);
  }
  return entries;
}

export async function findChange(range: CommitRange, path: string): Promise<ChangedEntry> {
  await projectRow(db(), range.id);
  const entry = (await recentEntries(range)).get(path);
  if (!entry) {
    throw new ReinsError("not_found", "path: No such file differs between these commits. Take it from their changes.");
  }
  return entry;
}
