import { existsSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { randomSecret, sha256 } from "@/lib/platform/secrets";
import type { Project } from "../project";
import { folderOf, storeOf } from "../store";
import { type CopiedFile, findCopiedFiles } from "./copy-files";
import { type Layout, layoutOf } from "./layout";

/** How to set a workspace up. Two recipes with one key give the same result. */
export type Recipe = { key: string; command: string | undefined; copies: CopiedFile[]; base: Layout };

/** Lockfiles, and the manifests and settings that an install reads beside them. */
const DEPENDENCY_FILES = [
  /[.-]lock(b|file|\.json|\.yaml|\.toml)?$|^npm-shrinkwrap\.json$|^Package\.resolved$/,
  /^(package\.json|pnpm-workspace\.yaml|deno\.jsonc?|bunfig\.toml|\.npmrc|\.yarnrc(\.yml)?)$|\.patch$/,
  /^(pyproject\.toml|setup\.py|setup\.cfg|Pipfile|environment\.ya?ml)$|(requirements|constraints).*\.txt$/,
  /^(Cargo\.toml|go\.(mod|sum|work)|Gemfile|composer\.json|mix\.exs|pom\.xml)$|\.(gemspec|csproj|gradle(\.kts)?)$/,
  /^(\.nvmrc|\.(node|python|ruby)-version|\.tool-versions|\.?mise\.toml|rust-toolchain(\.toml)?)$/,
  /^(GNUmakefile|[Mm]akefile|[Jj]ustfile|\.gitmodules)$/,
];

const DEPENDENCY_FILE = new RegExp(DEPENDENCY_FILES.map((pattern) => pattern.source).join("|"));

function saltFile(projectId: string): string {
  return path.join(folderOf(projectId), "setup-salt");
}

/** Changes every key, so that no earlier set-up is used again. */
export function forgetSetups(projectId: string): void {
  writeFileSync(saltFile(projectId), randomSecret());
}

/** Nothing when the project needs no set-up. */
export async function recipeFor(project: Project, commit: string): Promise<Recipe | undefined> {
  const { setup_command: command, copy_files = [] } = project.settings;
  if (command === undefined && copy_files.length === 0) {
    return undefined;
  }
  const base = await layoutOf(storeOf(project.id), commit);
  const copies = await findCopiedFiles(project, base);
  const salt = existsSync(saltFile(project.id)) ? readFileSync(saltFile(project.id), "utf8") : "";
  const inputs = command === undefined ? [] : inputsOf(command, base);
  return { key: sha256(JSON.stringify([salt, command, copies, inputs])), command, copies, base };
}

/** The dependency files, the submodules, and any file that the command names, such as a script. */
function inputsOf(command: string, base: Layout): string[] {
  const named = new Set(command.split(/[\s"'`;&|<>()=]+/).map((word) => path.normalize(word)));
  const inputs: string[] = [];
  for (const [file, { kind, source }] of base) {
    const isRead = kind === "tracked" && (named.has(file) || DEPENDENCY_FILE.test(path.basename(file)));
    if (isRead || kind === "submodule") {
      inputs.push(file, source);
    }
  }
  return inputs;
}
