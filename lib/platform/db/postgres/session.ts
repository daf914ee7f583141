import { setTimeout as sleep } from "node:timers/promises";
import pg from "pg";
import { z } from "zod";
import { messageOf } from "@/lib/base/errors";
import { log } from "../../log";
import { Outage } from "../outage";
import { type PeerMessage, peerMessage, peers } from "../peers";
import { fromJson } from "../stored";

export const CHANNEL = "reins";

const RECONNECT_MS = 500;
const LOCK_POLL_MS = 25;

const envelope = z.object({ from: z.string(), message: peerMessage });

export function sealMessage(from: string, message: PeerMessage): string {
  return JSON.stringify({ from, message });
}

/** The one connection that a process keeps to itself, on which it hears its peers and holds its locks. */
export class Session {
  #client: pg.Client | undefined;
  #closed = false;

  constructor(
    private readonly id: string,
    private readonly settings: pg.ClientConfig,
  ) {}

  async open(): Promise<void> {
    const client = new pg.Client(this.settings);
    client.on("error", (error) => log().warn({ err: error }, "The connection to PostgreSQL was lost."));
    client.on("notification", ({ payload = "" }) => this.#hear(payload));
    await client.connect();
    await client.query(`LISTEN ${CHANNEL}`);
    this.#client = client;
    client.once("end", () => this.#reopen());
  }

  async close(): Promise<void> {
    this.#closed = true;
    await this.#client?.end();
  }

  /** Asks again and again, since a query that waited for the lock would hold up the connection. */
  async holding<Result>(key: string, work: () => Promise<Result>): Promise<Result> {
    while (!(await this.#advise("pg_try_advisory_lock", key))) {
      await sleep(LOCK_POLL_MS);
    }
    try {
      return await work();
    } finally {
      // A connection that was lost has taken its locks with it.
      await this.#advise("pg_advisory_unlock", key).catch(() => false);
    }
  }

  async #advise(call: "pg_try_advisory_lock" | "pg_advisory_unlock", key: string): Promise<boolean> {
    try {
      const result = await this.#client?.query(`SELECT ${call}(hashtextextended($1, 0)) AS done`, [
        JSON.stringify(key),
      ]);
      return result?.rows[0].done;
    } catch (cause) {
      throw new Outage(`PostgreSQL failed: ${messageOf(cause)}`, { cause });
    }
  }

  #hear(payload: string): void {
    try {
      const { from, message } = fromJson(envelope, payload);
      if (from !== this.id) {
        peers.emit("message", message);
      }
    } catch (error) {
      log().warn({ err: error }, "A message from another process could not be read.");
    }
  }

  async #reopen(): Promise<void> {
    while (!this.#closed) {
      try {
        await this.open();
        peers.emit("message", { kind: "missed" });
        return this.#closed ? this.close() : undefined;
      } catch {
        await sleep(RECONNECT_MS, undefined, { ref: false });
      }
    }
  }
}
