import { once } from "node:events";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import type { RequestOptions } from "@modelcontextprotocol/sdk/shared/protocol.js";
import {
  type CallToolResult,
  CallToolResultSchema,
  type Tool as ListedTool,
  ListToolsResultSchema,
} from "@modelcontextprotocol/sdk/types.js";
import { spellDuration } from "@/lib/base/durations";
import { limits } from "@/lib/base/limits";
import manifest from "@/package.json";
import type { Server } from "./server";
import { type Link, openLink } from "./transports";

/**
 * One session with a server, for one request at a time. Any failure ends it, so that a process which Reins has stopped
 * waiting for cannot go on with its call. It offers the server no sampling, roots or elicitation.
 */
export class Connection {
  readonly #client = new Client({ name: "reins", version: manifest.version });
  #link: Promise<Link> | undefined;
  #pending: AbortController | undefined;
  #closing: Promise<void> | undefined;

  constructor(readonly server: Server) {}

  /** Connects on first use. */
  listTools(signal?: AbortSignal): Promise<ListedTool[]> {
    return this.#within(limits.mcpConnectMs, signal, async (options) => {
      if (!this.#link) {
        this.#link = openLink(this.server, (cause) => this.#pending?.abort(cause));
        await this.#client.connect((await this.#link).transport, options);
      }
      return this.#client.getServerCapabilities()?.tools ? this.#readPages(options) : [];
    });
  }

  /** Goes past the SDK's `callTool`, which can turn a write that succeeded into an error by checking its output. */
  callTool(name: string, input: Record<string, unknown>, signal: AbortSignal): Promise<CallToolResult> {
    return this.#within(this.server.timeoutMs, signal, (options) =>
      this.#client.request({ method: "tools/call", params: { name, arguments: input } }, CallToolResultSchema, options),
    );
  }

  close(): Promise<void> {
    this.#closing ??= this.#end();
    return this.#closing;
  }

  async #end(): Promise<void> {
    const link = await this.#link?.catch(() => undefined);
    await link?.end();
    await this.#client.close();
  }

  async #readPages(options: RequestOptions): Promise<ListedTool[]> {
    const tools: ListedTool[] = [];
    let cursor: string | undefined;
    for (let pages = 0; Math.max(pages, tools.length) <= limits.toolsPerMcpServer; pages += 1) {
      if (pages > 0 && !cursor) {
        return tools;
      }
      const page = await this.#client.request(
        { method: "tools/list", params: { cursor } },
        ListToolsResultSchema,
        options,
      );
      tools.push(...page.tools);
      cursor = page.nextCursor;
    }
    throw new Error(`its list is over the limit of ${limits.toolsPerMcpServer} tools`);
  }

  async #within<Result>(
    ms: number,
    signal: AbortSignal | undefined,
    work: (options: RequestOptions) => Promise<Result>,
  ): Promise<Result> {
    signal?.throwIfAborted();
    const pending = new AbortController();
    const stop = (): void => pending.abort(new Error("the run or Reins was stopped before an answer came"));
    const timer = setTimeout(() => pending.abort(new Error(`no answer came within ${spellDuration(ms)}`)), ms);
    signal?.addEventListener("abort", stop);
    this.#pending = pending;
    try {
      // The SDK heeds no signal while it sends a notification. It always sets a timer, which must not fire first.
      const aborted = once(pending.signal, "abort").then(() => Promise.reject(pending.signal.reason));
      return await Promise.race([aborted, work({ signal: pending.signal, timeout: 2 * ms })]);
    } catch (error) {
      const cause: unknown = pending.signal.reason ?? error;
      await this.close();
      throw cause;
    } finally {
      this.#pending = undefined;
      clearTimeout(timer);
      signal?.removeEventListener("abort", stop);
    }
  }
}
