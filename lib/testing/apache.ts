import { spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { chmodSync, mkdirSync, mkdtempSync, readFileSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { freePort } from "./server";

export type Apache = {
  url: string;
  username: string;
  password: string;
  /** Writes a file behind the server's back. It is dated in the past, so its ETag is strong at once. */
  put(name: string, content: string | Uint8Array): void;
  read(name: string): string;
  stop(): Promise<void>;
};

const MODULES = "mpm_event authn_core authn_file authz_core authz_user auth_basic dav dav_fs deflate".split(" ");
const ACCOUNT = { username: "editor", password: "a password for WebDAV" };
const START_MS = 20_000;

function configuration(root: string, port: number): string {
  return `${MODULES.map((name) => `LoadModule ${name}_module /usr/lib/apache2/modules/mod_${name}.so`).join("\n")}
ServerRoot "${root}"
ServerName 127.0.0.1
Listen 127.0.0.1:${port}
PidFile pid
ErrorLog error.log
DefaultRuntimeDir .
StartServers 1
${process.getuid?.() === 0 ? "User #65534\nGroup #65534" : ""}
DocumentRoot "${root}/files"
DavLockDB "${root}/locks/db"
<Directory "${root}/files">
  Dav On
  SetOutputFilter DEFLATE
  AuthType Basic
  AuthName WebDAV
  AuthUserFile "${root}/users"
  Require valid-user
</Directory>
`;
}

/** Apache will not serve as root, and the user that it becomes must be able to reach its files. */
function createRoot(port: number): string {
  const root = mkdtempSync("/tmp/reins-apache-");
  chmodSync(root, 0o755);
  for (const folder of ["files", "locks"]) {
    mkdirSync(path.join(root, folder));
    chmodSync(path.join(root, folder), 0o777);
  }
  const hash = createHash("sha1").update(ACCOUNT.password).digest("base64");
  writeFileSync(path.join(root, "users"), `${ACCOUNT.username}:{SHA}${hash}\n`);
  writeFileSync(path.join(root, "httpd.conf"), configuration(root, port));
  return root;
}

function isAnswering(url: string): Promise<boolean> {
  return fetch(url, { method: "HEAD" }).then(
    () => true,
    () => false,
  );
}

/** Debian's Apache with mod_dav on loopback, behind a password and with compression on. */
export async function startApache(): Promise<Apache> {
  const port = await freePort();
  const url = `http://127.0.0.1:${port}`;
  const root = createRoot(port);
  // As it stops, Apache signals its whole process group, so it gets one of its own.
  const child = spawn("apache2", ["-f", path.join(root, "httpd.conf"), "-DFOREGROUND"], {
    env: { ...process.env, PATH: `${process.env.PATH}:/usr/sbin` },
    stdio: ["ignore", "ignore", "inherit"],
    detached: true,
  });
  const end = (): void => void child.kill();
  process.once("exit", end);
  await once(child, "spawn");
  const ended = once(child, "exit");
  const deadline = Date.now() + START_MS;
  while (!(await isAnswering(url))) {
    if (child.exitCode !== null || Date.now() > deadline) {
      end();
      throw new Error(`Apache did not start. See ${root}/error.log.`);
    }
    await sleep(20);
  }
  const fileOf = (name: string): string => path.join(root, "files", name);
  return {
    url,
    ...ACCOUNT,
    put(name, content) {
      const past = new Date(Date.now() - 60_000);
      writeFileSync(fileOf(name), content);
      chmodSync(fileOf(name), 0o666);
      utimesSync(fileOf(name), past, past);
    },
    read: (name) => readFileSync(fileOf(name), "utf8"),
    async stop() {
      end();
      await ended;
      rmSync(root, { recursive: true, force: true });
    },
  };
}
