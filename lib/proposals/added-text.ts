import type { ChangedFile, Flag } from "./schema";

/** The lines that a change adds, by the blob that holds them. */
export type AddedText = Map<string, string>;

export function addedText(patch: string): AddedText {
  const added: AddedText = new Map();
  for (const section of patch.split("\ndiff --git ")) {
    const blob = /\nindex \w+\.\.(\w+)/.exec(section)?.[1];
    const hunks = section.slice(section.indexOf("\n@@"));
    const lines = hunks.split("\n").flatMap((line) => (line.startsWith("+") ? line.slice(1) : []));
    if (blob && lines.length > 0) {
      added.set(blob, [added.get(blob) ?? "", ...lines].join("\n"));
    }
  }
  return added;
}

/** A row of equals signs alone is also a heading's underline, so only the outer markers count. */
const MARKER = /^(<{7,}|>{7,})( |\r?$)/m;

export function flagMarkers(added: AddedText, files: ChangedFile[]): Flag[] {
  return files
    .filter(({ blob }) => MARKER.test(added.get(blob) ?? ""))
    .map(({ path }) => ({ kind: "conflict_markers", path, message: `${path} holds conflict markers.` }));
}
