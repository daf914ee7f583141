import { existsSync, readFileSync } from "node:fs";
import { objectFormatOf } from "../store";
import type { Entry, Layout } from "./layout";

const FOLDERS = [".git", ".git/info", ".git/objects", ".git/objects/info", ".git/refs", ".git/refs/heads"];

/**
 * A git directory for the agent alone, all but its index: one branch at `base`, over the store's objects.
 * Reins writes it and never reads it.
 */
export function agentGitLayout(store: string, base: string, setUpPaths: string[]): Layout {
  const texts = {
    HEAD: "ref: refs/heads/work\n",
    config: configFor(base),
    "refs/heads/work": `${base}\n`,
    // Otherwise set-up's output would look like the agent's own, and `git clean` would take it.
    "info/exclude": setUpPaths.flatMap((file) => (/^[\w.@+/-]+$/.test(file) ? `/${file}\n` : [])).join(""),
    "objects/info/alternates": `${store}/objects\n`,
    ...(existsSync(`${store}/shallow`) ? { shallow: readFileSync(`${store}/shallow`, "utf8") } : {}),
  };
  const layout = new Map<string, Entry>();
  for (const folder of FOLDERS) {
    layout.set(folder, { kind: "folder", mode: 0, source: "" });
  }
  for (const [name, source] of Object.entries(texts)) {
    layout.set(`.git/${name}`, { kind: "text", mode: 0, source });
  }
  return layout;
}

function configFor(base: string): string {
  // Some libraries that read git directories refuse the newer format, so only SHA-256 gets it.
  const format =
    objectFormatOf(base) === "sha256"
      ? "repositoryformatversion = 1\n[extensions]\n\tobjectformat = sha256"
      : "repositoryformatversion = 0";
  return `[core]
	${format}
[gc]
	auto = 0
[user]
	name = Agent
	email = agent@localhost
`;
}
