import { existsSync } from "node:fs";
import { homedir } from "node:os";
import path from "node:path";
import { git } from "@/lib/platform/git/run-git";
import type { Project } from "../project";
import type { ProjectSettings } from "../settings";
import { fetchTarget, isLocal, storeOf } from "../store";
import { layoutOf } from "../workspaces/layout";
import { type Commands, languages, makeCommands, READ_FILES, SHARED_TOOLCHAINS, type TopFolder } from "./ecosystems";

/** Files for production are never suggested. */
const ENV_FILES = [".env", ".env.local", ".env.development", ".env.development.local", ".env.test", ".env.test.local"];

/** Settings that are likely to make the project build, judging by its top folder. Nothing is saved or run. */
export async function suggestSettings(project: Project): Promise<ProjectSettings> {
  const folder = await readTopFolder(project);
  const used = languages.flatMap(({ toolchains, ecosystems }) => {
    const ecosystem = ecosystems.find(({ markers }) => markers.some((name) => folder.has(name)));
    return ecosystem ? [{ toolchains, hosts: ecosystem.hosts, commands: ecosystem.commands(folder) }] : [];
  });
  const commandFor = (kind: keyof Commands): string | undefined =>
    used.flatMap(({ commands }) => commands[kind] ?? []).join(" && ") || makeCommands(folder)[kind];
  const isUncommitted = (name: string): boolean => !folder.has(name) && existsSync(path.join(project.repository, name));
  const toolchains = used.flatMap((language) => [...language.toolchains, ...SHARED_TOOLCHAINS]);
  return {
    setup_command: commandFor("setup"),
    build_command: commandFor("build"),
    test_command: commandFor("test"),
    copy_files: distinct(isLocal(project) ? ENV_FILES.filter(isUncommitted) : []),
    allowed_hosts: distinct(used.flatMap(({ hosts }) => hosts)),
    readable_paths: distinct(toolchains.flatMap(installedAt)),
  };
}

function distinct(values: string[]): string[] | undefined {
  return values.length > 0 ? [...new Set(values)] : undefined;
}

function installedAt(place: string): string[] {
  const [start = "", ...rest] = place.split("/");
  const root = start === "~" ? homedir() : (process.env[start.slice(1)] ?? "");
  const folder = path.join(root, ...rest);
  return path.isAbsolute(root) && existsSync(folder) ? [folder] : [];
}

async function readTopFolder(project: Project): Promise<TopFolder> {
  const store = storeOf(project.id);
  const layout = await layoutOf(store, await fetchTarget(project));
  const texts = new Map<string, string>();
  for (const name of READ_FILES) {
    const entry = layout.get(name);
    if (entry?.kind === "tracked") {
      texts.set(name, await git(["cat-file", "blob", entry.source], { gitDir: store }));
    }
  }
  return { has: (name) => layout.has(name), text: (name) => texts.get(name) ?? "" };
}
