import { existsSync } from "node:fs";
import { realpath } from "node:fs/promises";
import { homedir } from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { ReinsError } from "@/lib/base/errors";
import { dataPath } from "@/lib/platform/config";
import { tryGit } from "@/lib/platform/git/run-git";
import { rememberCredentials } from "./credentials";
import type { Project } from "./project";

export type Location = Pick<Project, "repository" | "credentials">;

const SCP_STYLE = /^(\w[\w.-]*@)?\w[\w.-]*:(?![:-]|\/\/)[^@]+$/;
const ENCODED_CONTROL_CHARACTER = /%[01][0-9a-f]/i;
const EXPECTED = "Give an absolute path, or an https, http, ssh or git URL.";

/** These messages never repeat a URL, since it may hold a password. */
function refusal(message: string): ReinsError {
  return new ReinsError("invalid_input", `repository: ${message}`);
}

/** Turns what a person typed into an address that git cannot take for an option or a helper program. */
export async function locateRepository(typed: string): Promise<Location> {
  if (typed === "~" || typed.startsWith("~/")) {
    return locateFolder(path.join(homedir(), typed.slice(1)));
  }
  if (path.isAbsolute(typed)) {
    return locateFolder(typed);
  }
  if (SCP_STYLE.test(typed)) {
    return { repository: typed, credentials: null };
  }
  const url = /^\w+:\/\//.test(typed) ? URL.parse(typed) : null;
  if (!url || ENCODED_CONTROL_CHARACTER.test(typed)) {
    throw refusal(EXPECTED);
  }
  if (url.search !== "" || url.hash !== "") {
    throw refusal("Leave out everything from the ? or # on. In a password, write them as %3F and %23.");
  }
  return locateUrl(url);
}

async function locateUrl(url: URL): Promise<Location> {
  if (url.protocol === "file:" && url.host === "" && !/%2f/i.test(url.pathname)) {
    return locateFolder(fileURLToPath(url));
  }
  if (url.protocol === "http:" || url.protocol === "https:") {
    const credentials = url.username || url.password ? `${url.username}:${url.password}` : null;
    rememberCredentials(credentials);
    return { repository: url.origin + url.pathname, credentials };
  }
  if (!/^(ssh|git):\/\/[\w[]/.test(url.href) || url.hostname.startsWith("-")) {
    throw refusal(EXPECTED);
  }
  if (url.password !== "") {
    throw refusal("Only an http or https URL can hold a password. For ssh, give the server's account a key.");
  }
  return { repository: url.href, credentials: null };
}

async function locateFolder(given: string): Promise<Location> {
  const folder = path.resolve(given).replace(/\/\.git$/, "");
  if (!existsSync(folder)) {
    throw refusal(`There is no folder ${folder} on the machine that runs Reins. Check the path.`);
  }
  const real = await realpath(folder);
  if (real.startsWith(path.join(await realpath(dataPath()), "projects", path.sep))) {
    throw refusal("That folder is one of Reins's own clones or workspaces. Give the repository that it came from.");
  }
  const ask = ["-C", folder, "rev-parse", "--is-inside-work-tree", "--absolute-git-dir", "--show-cdup"];
  const { exitCode, stdout, stderr } = await tryGit(ask, { userConfig: true });
  if (exitCode !== 0) {
    throw refusal(`${folder} is not a git repository that Reins can open. Git said: ${stderr}`);
  }
  const [hasFiles, gitDir, wayUp = ""] = stdout.toString().split("\n");
  const top = hasFiles === "true" ? path.resolve(real, wayUp) : gitDir;
  if (top !== real) {
    throw refusal(`${folder} is a folder inside the repository ${top}. Give that path instead.`);
  }
  return { repository: folder, credentials: null };
}
