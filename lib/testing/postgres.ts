import { execFileSync, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { chownSync, mkdtempSync, rmSync } from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import pg from "pg";
import { findPostgres } from "@/scripts/system-packages.mjs";
import { freePort } from "./server";

export type TestPostgres = {
  /** Of the database "postgres". */
  url: string;
  /** Stops it as a crash would, and starts it again after `downMs`. */
  restart(downMs?: number): Promise<void>;
  stop(): Promise<void>;
};

/** PostgreSQL refuses to run as root. */
function account(): { uid?: number; gid?: number } {
  const idOf = (flag: string): number => Number(execFileSync("id", [flag, "nobody"]));
  return process.getuid?.() === 0 ? { uid: idOf("-u"), gid: idOf("-g") } : {};
}

async function query(url: string, sql: string): Promise<void> {
  const client = new pg.Client(url).on("error", () => {});
  await client.connect();
  await client.query(sql).finally(() => client.end());
}

/** Returns the URL of a new, empty database, or of a copy of `template`. */
export async function createDatabase(serverUrl: string, template = "template1"): Promise<string> {
  const name = `test_${randomUUID().replaceAll("-", "")}`;
  await query(serverUrl, `CREATE DATABASE ${name} TEMPLATE ${template}`);
  return new URL(name, serverUrl).href;
}

/** Starts a PostgreSQL of its own on loopback. Unless it is `durable`, it never waits for the disk. */
export async function startPostgres({ durable = false } = {}): Promise<TestPostgres> {
  const bin = path.dirname(findPostgres() ?? "");
  // Not under TMPDIR, which may be closed to the account that it runs as.
  const folder = mkdtempSync("/tmp/reins-postgres-");
  const as = { ...account(), cwd: folder, stdio: "ignore" } as const;
  chownSync(folder, as.uid ?? -1, as.gid ?? -1);
  execFileSync(
    `${bin}/initdb`,
    ["-D", folder, "-U", "reins", "-A", "trust", "-E", "UTF8", "--locale=C", "--no-sync"],
    as,
  );
  const port = await freePort();
  const url = `postgresql://reins@127.0.0.1:${port}/postgres`;
  const settings = ["listen_addresses=127.0.0.1", `port=${port}`, "unix_socket_directories=", `fsync=${durable}`];
  const start = async (): Promise<() => Promise<unknown>> => {
    const child = spawn(`${bin}/postgres`, ["-D", folder, ...settings.flatMap((setting) => ["-c", setting])], as);
    const ended = once(child, "exit");
    const quit = (): boolean => child.kill("SIGQUIT");
    process.once("exit", quit);
    while (
      await query(url, "SELECT 1").then(
        () => false,
        () => child.exitCode === null,
      )
    ) {
      await sleep(50);
    }
    return () => {
      process.off("exit", quit);
      quit();
      return ended;
    };
  };
  let halt = await start();
  return {
    url,
    async restart(downMs = 0) {
      await halt();
      await sleep(downMs);
      halt = await start();
    },
    async stop() {
      await halt();
      rmSync(folder, { recursive: true, force: true });
    },
  };
}
