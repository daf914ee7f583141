import type { ChildProcess } from "node:child_process";
import { Socket } from "node:net";
import type { Writable } from "node:stream";
import { type Environment, findProgram } from "./environment";

/** A shell that has started and waits for its script. It runs nothing if the server dies before sending one. */
export type Shell = {
  script: Socket;
  stdin: Writable | null;
  /** Settles with the exit code, once the shell and all that it started have been ended. */
  ended: Promise<number | null>;
  kill(): void;
  /** What the command was kept from doing. Asked once, after it has ended. */
  notes(): Promise<string[]>;
};

/** A shell's standard input, and the descriptors of its standard output and error. */
export type Stdio = ["ignore" | "pipe", number, number];

export const SCRIPT_FD = 3;

/** One word of a script, whatever it holds. */
export function quote(word: string): string {
  return /^[\w./:@+-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

/** The script comes through a pipe, since Linux limits an argument to 128 KB. */
export async function shellCommand({ PATH }: Environment): Promise<[string, ...string[]]> {
  const shell = (await findProgram("bash", PATH)) ?? "/bin/sh";
  return [shell, "-c", `eval "$(cat <&${SCRIPT_FD})" ${SCRIPT_FD}<&-`];
}

export function channelOf(child: ChildProcess, fd: number): Socket {
  const channel = child.stdio.at(fd);
  if (!(channel instanceof Socket)) {
    throw new Error(`${child.spawnfile} could not be started.`);
  }
  // The child may end without reading. Its exit code says why.
  return channel.on("error", () => {});
}

/** Sends SIGKILL to a process, or to a group by its negated id, that may have ended just now. */
export function killIfAlive(pid: number): void {
  try {
    process.kill(pid, "SIGKILL");
  } catch {
    // It has ended already.
  }
}
