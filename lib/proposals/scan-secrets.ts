import { lintSource } from "@secretlint/core";
import { rules } from "@secretlint/secretlint-rule-preset-recommend";
import { maskSecrets } from "@/lib/platform/masking";
import type { ChangedFile, Flag } from "./schema";

/** A comment in the change must not be able to switch the scan off. */
const config = {
  rules: rules.filter(({ meta }) => !meta.id.endsWith("filter-comments")).map((rule) => ({ id: rule.meta.id, rule })),
};

/** The lines that a change adds, by the blob that holds them. */
function addedText(patch: string): Map<string, string> {
  const added = new Map<string, string>();
  for (const section of patch.split(/^(?<![\r\u2028\u2029])diff --git /m)) {
    const blob = /\nindex \w+\.\.(\w+)/.exec(section)?.[1];
    const hunks = section.slice(section.indexOf("\n@@"));
    const lines = hunks.split("\n").flatMap((line) => (line.startsWith("+") ? line.slice(1) : []));
    if (blob && lines.length > 0) {
      added.set(blob, [added.get(blob) ?? "", ...lines].join("\n"));
    }
  }
  return added;
}

async function secretKinds(content: string): Promise<string[]> {
  const source = { content, filePath: "change.txt", ext: ".txt", contentType: "text" } as const;
  const { messages } = await lintSource({ source, options: { config, maskSecrets: true, noPhysicFilePath: true } });
  const kinds = messages.map((message) => message.messageId);
  return [...new Set(maskSecrets(content) === content ? kinds : [...kinds, "a secret that Reins holds"])];
}

/** Looks for credentials in added lines only, so a secret that was there before does not hold up every change. */
export async function scanSecrets(patch: string, files: ChangedFile[]): Promise<Flag[]> {
  const added = addedText(patch);
  // One pass over everything settles the usual case, in which there is nothing to find.
  if ((await secretKinds([...added.values()].join("\n"))).length === 0) {
    return [];
  }
  const flags: Flag[] = [];
  for (const { path, blob } of files) {
    const kinds = await secretKinds(added.get(blob) ?? "");
    if (kinds.length > 0) {
      flags.push({ kind: "secret", path, message: `${path} appears to add a secret (${kinds.join(", ")}).` });
    }
  }
  return flags;
}
