import { limits } from "@/lib/base/limits";
import type { ChangedFile } from "@/lib/proposals/schema";
import type { Coverage } from "./comparison-schema";

/** A row for each path that any contender changed, with the paths that they treat differently first. */
export function coverageOf(changes: ChangedFile[][]): Coverage {
  const columns = changes.map((files) => new Map(files.map((file) => [file.path, file])));
  const paths = [...new Set(changes.flat().map(({ path }) => path))].sort();
  const rows = paths.map((path) => {
    const files = columns.map((column) => column.get(path) ?? null);
    const versions = new Set(files.map((file) => file && `${file.mode} ${file.blob}`));
    return { path, identical: versions.size === 1, changes: files };
  });
  const ordered = rows.toSorted((a, b) => Number(a.identical) - Number(b.identical));
  return { total: rows.length, files: ordered.slice(0, limits.pageSize) };
}
