import { closest, distance } from "fastest-levenshtein";

type Issue = { message: string; path?: ReadonlyArray<PropertyKey | { key: PropertyKey }> | undefined };

/** The line on which the value at `path` was written, where that is known and of use. */
export type LineOf = (path: PropertyKey[]) => number | undefined;

const SHOWN_ISSUES = 5;

function keysOf(path: Issue["path"] = []): PropertyKey[] {
  return path.map((part) => (typeof part === "object" ? part.key : part));
}

/** Spells a path as people do: `settings.copy_files[2]`. */
export function fieldName(path?: Issue["path"]): string {
  return keysOf(path)
    .map((key) => (typeof key === "number" ? `[${key}]` : `.${String(key)}`))
    .join("")
    .replace(/^\./, "");
}

export function describeIssues(issues: readonly Issue[], lineOf?: LineOf): string {
  const shown = issues.slice(0, SHOWN_ISSUES).map((issue) => {
    const field = fieldName(issue.path);
    const message = issue.message
      .replace(/^Invalid input: expected \w+, received undefined$/, "This is required")
      .replace(/^Invalid input: /, "")
      .replace(/[^.?]$/, "$&.");
    const line = lineOf?.(keysOf(issue.path));
    return [line && `Line ${line}`, field, message].filter(Boolean).join(": ");
  });
  const more = issues.length > SHOWN_ISSUES ? ` And ${issues.length - SHOWN_ISSUES} more.` : "";
  return shown.join(" ") + more;
}

/** A sentence that offers the nearest of `known`, or nothing when none is near. */
export function didYouMean(word: string, known: readonly string[]): string {
  const typed = word.slice(0, 100).toLowerCase();
  const nearest = known.length > 0 ? closest(typed, known) : undefined;
  if (nearest === undefined || distance(typed, nearest) > Math.min(typed.length - 1, Math.max(2, nearest.length / 2))) {
    return "";
  }
  return ` Did you mean "${nearest}"?`;
}
