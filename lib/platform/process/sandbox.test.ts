import { existsSync, writeFileSync } from "node:fs";
import { afterEach, expect, test, vi } from "vitest";
import { commandFor, needsSandbox } from "@/lib/testing/commands";
import { scratchFolder } from "@/lib/testing/repository";
import { findProgram } from "./environment";
import { runCommand } from "./run-command";
import { sandboxStatus } from "./sandbox";

afterEach(() => vi.unstubAllEnvs());

test("with no sandbox, a command is refused and never runs unconfined", async () => {
  vi.stubEnv("PATH", scratchFolder());
  const command = commandFor("touch made");
  await expect(runCommand(command)).rejects.toThrow(/apt install bubblewrap|WSL 2/);
  expect(existsSync(`${command.confinement.workspace}/made`)).toBe(false);
  expect(await runCommand({ ...command, unconfined: true })).toMatchObject({ exitCode: 0 });
});

test("a bubblewrap that fails is reported in its own words, and is tried again", async (context) => {
  await needsSandbox(context);
  const real = await findProgram("bwrap", process.env.PATH ?? "");
  const folder = scratchFolder();
  const install = (script: string) => writeFileSync(`${folder}/bwrap`, `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  vi.stubEnv("PATH", folder);
  expect(await sandboxStatus()).toMatchObject({ available: false, remedy: expect.stringContaining("dnf install") });

  install("echo 'bwrap: setting up uid map: Permission denied' >&2; exit 1");
  expect(await sandboxStatus()).toEqual({
    available: false,
    reason: "The sandbox did not start. bwrap: setting up uid map: Permission denied.",
    remedy: expect.stringContaining("AppArmor"),
  });

  install(`exec ${real} "$@"`);
  expect(await sandboxStatus()).toEqual({ available: true });
});

test("a sandbox that cannot be set up is an error, and not the command's exit code", async (context) => {
  await needsSandbox(context);
  const command = commandFor("true");
  const confinement = { ...command.confinement, workspace: `${command.confinement.workspace}/missing` };
  await expect(runCommand({ ...command, confinement })).rejects.toThrow(/did not start.*missing/);
});
