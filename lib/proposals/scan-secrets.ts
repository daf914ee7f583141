import { lintSource } from "@secretlint/core";
import { rules } from "@secretlint/secretlint-rule-preset-recommend";
import { maskSecrets } from "@/lib/platform/masking";
import type { AddedText } from "./added-text";
import type { ChangedFile, Flag } from "./schema";

/** A comment in the change must not be able to switch the scan off. */
const config = {
  rules: rules.filter(({ meta }) => !meta.id.endsWith("filter-comments")).map((rule) => ({ id: rule.meta.id, rule })),
};

async function secretKinds(content: string): Promise<string[]> {
  const source = { content, filePath: "change.txt", ext: ".txt", contentType: "text" } as const;
  const { messages } = await lintSource({ source, options: { config, maskSecrets: true, noPhysicFilePath: true } });
  const kinds = messages.map((message) => message.messageId);
  return [...new Set(maskSecrets(content) === content ? kinds : [...kinds, "a secret that Reins holds"])];
}

/** Looks for credentials in added lines only, so a secret that was there before does not hold up every change. */
export async function scanSecrets(added: AddedText, files: ChangedFile[]): Promise<Flag[]> {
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
