import { mkdir } from "node:fs/promises";
import { ReinsError } from "@/lib/base/errors";
import type { Command, CommandResult } from "./command";
import { findSandbox } from "./sandbox";
import { runSandboxed, runUnconfined } from "./supervise";

/**
 * Runs a shell script, and ends whatever it leaves running. On abort it throws the signal's reason, once those
 * processes have ended. Where no sandbox works it throws, unless the command is `unconfined`.
 */
export async function runCommand(command: Command): Promise<CommandResult> {
  command.signal?.throwIfAborted();
  if (command.script.includes("\0")) {
    throw new ReinsError("invalid_input", "A command cannot hold a NUL character. Write it as an escape, for printf.");
  }
  await mkdir(command.confinement.home, { recursive: true });
  if (command.unconfined) {
    return runUnconfined(announced(command));
  }
  const sandbox = await findSandbox();
  if (!sandbox.available) {
    throw new ReinsError("conflict", `${sandbox.reason} ${sandbox.remedy}`);
  }
  return runSandboxed(announced(command), sandbox.bwrap);
}

/** An install can be silent for minutes, so whoever watches is told at once what runs. */
function announced(command: Command): Command {
  const onOutput = (latest: string): void => command.onOutput?.(`$ ${command.script}\n${latest}`);
  onOutput("");
  return { ...command, onOutput };
}
