const LONGEST_ID = 64;

/** Suggests the last part of a path or URL. The host goes first, since credentials come with it. */
export function idFromRepository(repository: string): string {
  const parts = repository
    .trim()
    .replace(/^\w+:\/\/[^/]*/, "")
    .split(/[/:\\]/)
    .map((part) => part.replace(/\.git$/, ""));
  const words = parts.findLast((part) => part !== "")?.match(/[a-z0-9]+/gi) ?? [];
  return words.join("-").toLowerCase().slice(0, LONGEST_ID);
}
