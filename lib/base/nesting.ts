/** Reads the text rather than the parsed value, so that a hostile body is refused before it is built. */
export function nestsDeeperThan(json: string, limit: number): boolean {
  let depth = 0;
  let inString = false;
  for (let index = 0; index < json.length && depth <= limit; index += 1) {
    const char = json[index];
    if (char === "\\") {
      index += 1;
    } else if (char === '"') {
      inString = !inString;
    } else if (!inString && (char === "{" || char === "[")) {
      depth += 1;
    } else if (!inString && (char === "}" || char === "]")) {
      depth -= 1;
    }
  }
  return depth > limit;
}
