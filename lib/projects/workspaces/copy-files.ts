import { copyFile, mkdir, readdir, readFile, stat } from "node:fs/promises";
import path from "node:path";
import { parseEnv } from "node:util";
import { ReinsError } from "@/lib/base/errors";
import { rememberSecret } from "@/lib/platform/masking";
import { rememberCredentials } from "../credentials";
import type { Project } from "../project";
import { isLocal } from "../store";
import type { Layout } from "./layout";
import { parentOf, typeOf } from "./scan";

/** A file in the person's checkout. `version` changes whenever the file does. */
export type CopiedFile = { name: string; from: string; version: string };

const ENV_FILE = /(^|\.)env(rc$|\.|$)|^\.dev\.vars$|^\.npmrc$/;
const SECRET_NAME = /secret|token|pass|pwd|credential|private|auth(?!or)|key|salt|dsn/i;
/** AUTH_URL and KEY_FILE say where something is. Masking them would garble ordinary output. */
const PLACE_NAME = /_(url|uri|host|domain|endpoint|path|file)$/i;

export function requireCopySource(project: Project): void {
  if (!isLocal(project) && project.settings.copy_files?.length) {
    throw new ReinsError(
      "invalid_input",
      "settings.copy_files: These are copied from a checkout on this machine, and the repository is a URL. Remove the setting, or give a path.",
    );
  }
}

/** The files that `copy_files` names, with those inside the folders that it names. Their secrets become known. */
export async function findCopiedFiles(project: Project, base: Layout): Promise<CopiedFile[]> {
  const visit = async (name: string): Promise<CopiedFile[]> => {
    refuseTrackedLinks(name, base);
    const from = path.join(project.repository, name);
    const stats = await stat(from).catch(() => undefined);
    if (stats?.isDirectory()) {
      const entries = await readdir(from, { withFileTypes: true });
      const plain = entries.filter((entry) => entry.name !== ".git" && (entry.isFile() || entry.isDirectory()));
      return (await Promise.all(plain.map((entry) => visit(path.join(name, entry.name))))).flat();
    }
    if (!stats?.isFile()) {
      throw new ReinsError("conflict", `copy_files: There is no file ${from}. Create it, or take it off the list.`);
    }
    if (ENV_FILE.test(path.basename(name))) {
      rememberSecretsIn(await readFile(from, "utf8"));
    }
    return [{ name, from, version: `${stats.ino} ${stats.ctimeMs} ${stats.size}` }];
  };
  const names = (project.settings.copy_files ?? []).map((name) => path.normalize(name).replace(/\/$/, ""));
  return (await Promise.all(names.map(visit))).flat();
}

/** An agent may have written a committed link, to lead the copy from or to any file of the server's. */
function refuseTrackedLinks(name: string, base: Layout): void {
  for (let part = name; part !== ""; part = parentOf(part)) {
    if (typeOf(base.get(Buffer.from(part).toString("latin1"))) === "link") {
      throw new ReinsError(
        "conflict",
        `copy_files: ${part} is a symbolic link in the repository, and Reins does not follow those. Name the real path.`,
      );
    }
  }
}

function rememberSecretsIn(envFile: string): void {
  for (const [name, value = ""] of Object.entries(parseEnv(envFile))) {
    const url = URL.parse(value);
    if (url?.password) {
      rememberCredentials(`${url.username}:${url.password}`);
    }
    if (/webhook/i.test(name) || (SECRET_NAME.test(name) && !PLACE_NAME.test(name))) {
      rememberSecret(value);
    }
  }
}

/** `root` must hold nothing but the base commit that the files were found for. */
export async function copyInto(root: string, files: CopiedFile[]): Promise<void> {
  for (const { name, from } of files) {
    await mkdir(path.dirname(path.join(root, name)), { recursive: true });
    await copyFile(from, path.join(root, name));
  }
}
