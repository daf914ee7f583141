import { hash } from "node:crypto";
import { createRepository, type TestRepository } from "@/lib/testing/repository";

const FILES = 9000;
const FILES_PER_FOLDER = 10;
const FOLDERS_PER_PACKAGE = 30;

export function sourcePath(index: number): string {
  const folder = Math.floor(index / FILES_PER_FOLDER);
  return `packages/package-${Math.floor(folder / FOLDERS_PER_PACKAGE)}/src/module-${folder}/file-${index}.ts`;
}

/** Sizes have a long tail, as source files do: half are under 2.5 KB, and one in a hundred is over 50 KB. */
function sourceText(index: number): string {
  const share = (Number.parseInt(hash("sha1", String(index)).slice(0, 3), 16) + 1) / 4097;
  const lines = Math.ceil(40 * (share / (1 - share)) ** 0.7);
  const line = (_: unknown, number: number): string =>
    `export const value${number} = compute(options, "${hash("sha1", `${index}:${number}`).slice(0, 16)}");\n`;
  return Array.from({ length: lines }, line).join("");
}

/** The same files every time, packed as a clone's would be, on a `main` that is not checked out. */
export function createLargeRepository(): TestRepository {
  const files = Array.from({ length: FILES }, (_, index) => [sourcePath(index), sourceText(index)]);
  const repository = createRepository({ "README.md": "# A large repository\n" });
  repository.git("config", "gc.auto", "0");
  repository.git("config", "maintenance.auto", "false");
  repository.commit(Object.fromEntries(files));
  repository.git("repack", "-a", "-d", "--quiet", "--window=0");
  repository.git("switch", "--quiet", "--detach");
  return repository;
}
