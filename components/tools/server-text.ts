const WORD = /(?:"[^"]*"|'[^']*'|\S)+/g;
const QUOTED = /"([^"]*)"|'([^']*)'/g;

/** Quotes group words, as in a shell. Nothing is expanded or escaped. */
export function splitCommand(line: string): string[] {
  return (line.match(WORD) ?? []).map((word) => word.replace(QUOTED, "$1$2"));
}

export function joinCommand(words: string[]): string {
  return words.map((word) => (/^[^\s"']+$/.test(word) ? word : `'${word.replaceAll("'", `'"'"'`)}'`)).join(" ");
}

/** An error names the line by number, since the line may be a secret. */
export function readPairs(lines: string[], separator: "=" | ":"): Record<string, string> {
  return Object.fromEntries(
    lines.map((line, index) => {
      const at = line.indexOf(separator);
      if (at < 1) {
        throw new Error(`Entry ${index + 1} needs a name, then "${separator}", then its value.`);
      }
      return [line.slice(0, at).trim(), line.slice(at + 1).trim()];
    }),
  );
}
