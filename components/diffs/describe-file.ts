import { formatBytes, limits } from "@/lib/base/limits";
import { type FilePatch, modes } from "@/lib/proposals/diffs/schema";
import type { ChangedEntry, ChangedFile } from "@/lib/proposals/schema";
import { visibleName } from "./visible-text";

export const LARGE_DIFF_LINES = 1000;

const kinds = {
  [modes.executable]: "an executable file",
  [modes.link]: "a symbolic link",
  [modes.submodule]: "a submodule",
};

function kindOf(mode: string): string {
  return kinds[mode] ?? "a plain file";
}

function describeMode({ status, old_mode, mode }: ChangedEntry): string | null {
  const current = status === "deleted" ? old_mode : mode;
  if (status !== "added" && current !== old_mode) {
    return `Changes from ${kindOf(old_mode)} to ${kindOf(mode)}.`;
  }
  const isNews = current === modes.executable ? status === "added" : current in kinds;
  return isNews ? `This is ${kindOf(current)}.` : null;
}

/** What a file's lines cannot show. */
export function remarksOn(file: ChangedEntry): string[] {
  return [
    file.old_path !== null && `Renamed from ${visibleName(file.old_path)}.`,
    describeMode(file),
    file.old_mode === modes.submodule && `It was at commit ${file.old_blob}.`,
    file.mode === modes.submodule && `It is now at commit ${file.blob}.`,
    file.path.includes("\ufffd") && "Its name is not plain UTF-8, so each byte past ASCII shows in hex.",
  ].filter((remark) => typeof remark === "string");
}

function describeSize({ status, old_bytes, bytes }: FilePatch): string {
  const [before, after] = [old_bytes, bytes].map((count) => (count ?? 0).toLocaleString("en"));
  if (status === "added" || status === "deleted") {
    return `${status === "added" ? after : before} bytes`;
  }
  return `${before} → ${after} bytes`;
}

export function whyNoLines(patch: FilePatch): string {
  switch (patch.kind) {
    case "binary":
      return `A binary file, ${describeSize(patch)}.`;
    case "too_large":
      return `Over the limit of ${formatBytes(limits.diffFileBytes)} for a diff, at ${describeSize(patch)}.`;
    case "submodule":
      return "Its files are in another repository.";
    case "text":
      return patch.old_blob === patch.blob ? "Its content is unchanged." : "The file is empty.";
  }
}

export function whyFolded(file: ChangedFile): "Generated" | "Large" | null {
  if (file.generated) {
    return "Generated";
  }
  return file.additions + file.deletions > LARGE_DIFF_LINES ? "Large" : null;
}
