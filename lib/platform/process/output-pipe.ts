import { execFile } from "node:child_process";
import { constants, openSync } from "node:fs";
import { mkdtempDisposable } from "node:fs/promises";
import { Socket } from "node:net";
import { tmpdir } from "node:os";
import { promisify } from "node:util";
import { asProcessEnv, SYSTEM_PATH } from "./environment";

export type OutputPipe = { reader: Socket; writeFd: number };

/** A real pipe. What Node calls one is a socket, on which `echo text > /dev/stderr` fails. */
export async function openOutputPipe(): Promise<OutputPipe> {
  await using folder = await mkdtempDisposable(`${tmpdir()}/reins-output-`);
  const fifo = `${folder.path}/pipe`;
  await promisify(execFile)("mkfifo", [fifo], { env: asProcessEnv({ PATH: `${SYSTEM_PATH}:${process.env.PATH}` }) });
  const readFd = openSync(fifo, constants.O_RDONLY | constants.O_NONBLOCK);
  const writeFd = openSync(fifo, constants.O_WRONLY);
  return { reader: new Socket({ fd: readFd, writable: false }).setEncoding("utf8"), writeFd };
}
