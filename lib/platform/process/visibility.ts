import { readdir, realpath } from "node:fs/promises";
import { homedir } from "node:os";
import path from "node:path";
import { config } from "../config";
import type { Confinement } from "./command";

type Access = "hidden" | "private" | "read" | "write";

/** A real path. It decides for all that lies beneath it, except where a deeper mount does. */
export type Mount = { path: string; access: Access };

export type Visibility = {
  /** Parents first. */
  mounts: Mount[];
  /** Symbolic links to make, so that each mount also answers to the name it was given by. */
  links: { path: string; target: string }[];
};

const SYSTEM_FOLDERS = ["/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/opt", "/nix/store"];

/** What programs need from /etc. The rest holds password hashes, private keys and registry tokens. */
const SYSTEM_SETTINGS = [
  ...["alternatives", "ld.so.cache", "ld.so.conf", "ld.so.conf.d", "os-release", "debian_version"],
  ...["passwd", "group", "nsswitch.conf", "hosts", "services", "protocols"],
  ...["localtime", "timezone", "mime.types", "fonts", "terminfo"],
  ...["ssl/certs", "ssl/cert.pem", "ssl/openssl.cnf", "ca-certificates", "crypto-policies"],
  ...["pki/ca-trust", "pki/java", "pki/tls/certs", "pki/tls/cert.pem", "pki/tls/openssl.cnf"],
  ...["maven/m2.conf", "maven/logging", "chromium.d"],
];

const RUNTIME_SETTINGS = /^(java|python|perl|php|ld-musl-|R$)/;

export function isWithin(folder: string, file: string): boolean {
  return file === folder || file.startsWith(folder.endsWith(path.sep) ? folder : folder + path.sep);
}

export function realPathOf(file: string): Promise<string | undefined> {
  return realpath(file).catch(() => undefined);
}

export function isVisible(mounts: Mount[], file: string): boolean {
  const access = mounts.findLast((mount) => isWithin(mount.path, file))?.access;
  return access === "read" || access === "write";
}

/** Works on real paths, so that no symbolic link gives a hidden folder a second, visible name. */
export async function visibilityFor(confinement: Confinement): Promise<Visibility> {
  const { workspace, home, readablePaths, writablePaths = [] } = confinement;
  // Where two name the same folder, the later one wins.
  const wanted = [
    ...mountsOf("hidden", ["/", homedir()]),
    ...mountsOf("read", [...(await systemPaths()), ...readablePaths]),
    ...mountsOf("hidden", [config().dataDir, config().keysDir]),
    ...mountsOf("private", ["/proc", "/dev", "/tmp", "/var/tmp"]),
    ...mountsOf("write", [workspace, home, ...writablePaths]),
  ];
  const located = await Promise.all(wanted.map(async (mount) => ({ ...mount, target: await realPathOf(mount.path) })));
  const existing = located.flatMap(({ target, ...mount }) => (target === undefined ? [] : [{ ...mount, target }]));

  const byTarget = new Map(existing.map(({ target, access }) => [target, { path: target, access }]));
  const mounts = [...byTarget.values()].sort(parentsFirst);

  const links: Visibility["links"] = [];
  for (const { path: name, target, access } of existing.sort(parentsFirst)) {
    const resolves = name === target || isVisible(mounts, name) || links.some((link) => isWithin(link.path, name));
    if (access !== "hidden" && !resolves) {
      links.push({ path: name, target });
    }
  }
  return { mounts, links };
}

async function systemPaths(): Promise<string[]> {
  const runtimes = (await readdir("/etc")).filter((name) => RUNTIME_SETTINGS.test(name));
  return [...SYSTEM_FOLDERS, ...[...SYSTEM_SETTINGS, ...runtimes].map((name) => `/etc/${name}`)];
}

function mountsOf(access: Access, paths: string[]): Mount[] {
  return paths.map((given) => ({ path: path.resolve(given), access }));
}

function parentsFirst(a: Mount, b: Mount): number {
  return a.path.length - b.path.length;
}
