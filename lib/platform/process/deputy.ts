/*
 * Node starts a program by forking, which stops the server for a time that grows with its memory: some 8 ms, where most
 * git commands need 2. So one small process starts them in its place. It ends when the server does, however that happens.
 */
import { type ChildProcess, spawn } from "node:child_process";
import { singleton } from "@/lib/base/singleton";

export type Errand = { argv: string[]; cwd: string; env: NodeJS.ProcessEnv; input: string | Buffer | undefined };

export type Output = { exitCode: number | null; stdout: Buffer; stderr: Buffer };

/** `fault` says why the program could not be started. */
type Report = Output & { id: number; fault?: string };

/** It is text so that it runs the same from any bundle. A message with no `argv` stops the errand that has its id. */
const PROGRAM = `
  const { execFile } = require("node:child_process");
  const running = new Map();
  process.title = "reins-deputy";
  process.on("SIGINT", () => {}).on("SIGTERM", () => {}).on("disconnect", () => process.exit());
  process.on("message", ({ id, argv, cwd, env, input }) => {
    if (!argv) {
      return running.get(id)?.kill();
    }
    const report = (error, stdout, stderr) => {
      const fault = typeof error?.code === "string" ? error.message : undefined;
      process.send({ id, fault, exitCode: running.get(id)?.exitCode, stdout, stderr }, () => running.delete(id));
    };
    try {
      const child = execFile(argv[0], argv.slice(1), { cwd, env, encoding: "buffer", maxBuffer: Infinity }, report);
      running.set(id, child);
      // A program may exit without reading its input. Its exit code says why.
      child.stdin?.on("error", () => {}).end(input);
    } catch (error) {
      report(error);
    }
  });
`;

class Deputy {
  readonly #child: ChildProcess;
  readonly #waiting = new Map<number, (report: Report | Error) => void>();
  #lastId = 0;
  hasEnded = false;

  constructor() {
    this.#child = spawn(process.execPath, ["--eval", PROGRAM], {
      cwd: "/",
      env: { ...process.env, NODE_OPTIONS: "" },
      stdio: ["ignore", "ignore", "ignore", "ipc"],
      serialization: "advanced",
    });
    this.#child.on("message", (report: Report) => this.#settle(report.id, report));
    this.#child.on("error", (error) => this.#end(error));
    this.#child.on("exit", () => this.#end(new Error("The process that starts git has ended.")));
  }

  run(errand: Errand, signal: AbortSignal | undefined): Promise<Output> {
    this.#lastId += 1;
    const id = this.#lastId;
    const stop = (): void => {
      this.#child.send({ id });
      this.#settle(id, new Error("The operation was aborted", { cause: signal?.reason }));
    };
    return new Promise((resolve, reject) => {
      signal?.addEventListener("abort", stop);
      this.#waiting.set(id, (report) => {
        signal?.removeEventListener("abort", stop);
        if (report instanceof Error || report.fault !== undefined) {
          reject(report instanceof Error ? report : new Error(report.fault));
        } else {
          resolve(report);
        }
      });
      this.#holdWhileBusy();
      this.#child.send({ id, ...errand });
    });
  }

  #settle(id: number, report: Report | Error): void {
    this.#waiting.get(id)?.(report);
    this.#waiting.delete(id);
    this.#holdWhileBusy();
  }

  #end(cause: Error): void {
    this.hasEnded = true;
    this.#child.kill("SIGKILL");
    for (const id of this.#waiting.keys()) {
      this.#settle(id, cause);
    }
  }

  /** An idle deputy must not keep this process from exiting. */
  #holdWhileBusy(): void {
    const hold = this.#waiting.size > 0 ? "ref" : "unref";
    this.#child[hold]();
    this.#child.channel?.[hold]();
  }
}

const state = singleton<{ deputy?: Deputy }>("deputy", () => ({}));

/** Runs a program to its end. If `signal` aborts, the program gets SIGTERM and this rejects at once. */
export async function runByDeputy(errand: Errand, signal?: AbortSignal): Promise<Output> {
  signal?.throwIfAborted();
  if (!state.deputy || state.deputy.hasEnded) {
    state.deputy = new Deputy();
  }
  return state.deputy.run(errand, signal);
}
