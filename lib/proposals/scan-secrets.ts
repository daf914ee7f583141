import { lintSource } from "@secretlint/core";
import { rules } from "@secretlint/secretlint-rule-preset-recommend";
import { maskSecrets } from "@/lib/platform/masking";
import type { AddedText } from "./added-text";
import type { ChangedFile, Flag } from "./schema";

/** A comment in the change must not be able to switch the scan off. */
const config = {
  rules: rules.filter(({ meta }) => !meta.id.endsWith("filter-comments")).map((rule) => ({ id: rule.meta.id, rule })),
};

async function secretKinds(filePath: string, content: string): Promise<string[]> {
  // Some rules go by the file's name. Told of a .p12, one would open that path on this machine.
  const source = {
    content,
    filePath,
    ext: filePath.endsWith(".json") ? ".json" : ".txt",
    contentType: "text",
  } as const;
  const { messages } = await lintSource({ source, options: { config, maskSecrets: true, noPhysicFilePath: true } });
  const kinds = messages.map((message) => message.messageId);
  return [...new Set(maskSecrets(content) === content ? kinds : [...kinds, "a secret that Reins holds"])];
}

/** Looks for credentials in added lines only, so a secret that was there before does not hold up every change. */
export async function scanSecrets(added: AddedText, files: ChangedFile[]): Promise<Flag[]> {
  const flags: Flag[] = [];
  for (const { path, blob } of files) {
    const kinds = await secretKinds(path, added.get(blob) ?? "");
    if (kinds.length > 0) {
      flags.push({ kind: "secret", path, message: `${path} appears to add a secret (${kinds.join(", ")}).` });
    }
  }
  return flags;
}
