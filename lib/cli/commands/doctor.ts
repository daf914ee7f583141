import { Command } from "commander";
import { gitUrl } from "@/lib/api/addresses";
import { isReinsError, messageOf } from "@/lib/base/errors";
import { limits } from "@/lib/base/limits";
import { readPages } from "@/lib/base/read-pages";
import { oneLine } from "@/lib/base/text";
import { git } from "@/lib/platform/git/run-git";
import type { Client } from "../client";
import { serverUrl } from "../connection";
import { describeFailure, exitCodes } from "../exit-codes";
import { projectsHere, withToken } from "../local-repository";
import type { Format } from "../show-answer";
import { print, printJson, type Tone, toned } from "../terminal";

type Finding = { status: "ok" | "warning" | "failed"; message: string };

type Check = Finding & { check: string };

const tones: Record<Finding["status"], Tone> = { ok: "green", warning: "yellow", failed: "red" };

function ok(message: string): Finding {
  return { status: "ok", message };
}

function warning(message: string): Finding {
  return { status: "warning", message };
}

function listed(records: { id: string }[], remedy: string): Finding {
  return records.length > 0 ? ok(records.map(({ id }) => id).join(", ")) : warning(`There is none. ${remedy}`);
}

async function checkGit(): Promise<Finding> {
  const version = await git(["--version"]).catch(() => null);
  return version ? ok(version) : { status: "failed", message: "git is not on PATH. Install it." };
}

async function checkSandbox(reins: Client): Promise<Finding> {
  const { sandbox } = await reins.instance.get();
  return sandbox.available ? ok("Agents' commands are confined.") : warning(`${sandbox.reason} ${sandbox.remedy}`);
}

async function checkProject(reins: Client): Promise<Finding> {
  const projects = await projectsHere(reins);
  const [project] = projects ?? [];
  if (!project) {
    const cause = projects ? "No project uses this repository" : "This folder is not in a git repository";
    return warning(`${cause}, so reins run needs --project.`);
  }
  const signal = AbortSignal.timeout(limits.cliSilenceMs);
  await git(["ls-remote", gitUrl(serverUrl(), project.id), "HEAD"], { ...withToken(), signal });
  const said = `This repository is ${project.id}, and git can fetch its proposals.`;
  return project.settings.test_command ? ok(said) : warning(`${said} It has no test_command, so nothing tests them.`);
}

async function attempt(check: string, look: () => Promise<Finding>): Promise<Check> {
  const finding = await look().catch((error: unknown): Finding => ({ status: "failed", message: messageOf(error) }));
  return { check, ...finding };
}

function checkSetUp(reins: Client): Promise<Check[]> {
  const connect = "Connect a model in Settings, or with: reins provider create";
  return Promise.all([
    attempt("sandbox", () => checkSandbox(reins)),
    attempt("providers", async () => listed(await readPages(reins.providers.list), connect)),
    attempt("agents", async () => listed(await readPages(reins.agents.list), "Add one with: reins agent apply FILE")),
    attempt("project", () => checkProject(reins)),
  ]);
}

async function checkServer(reins: Client): Promise<Check[]> {
  try {
    const { name, roles } = await reins.me();
    const token = ok(`It acts as ${name}, with the roles ${roles.join(", ")}.`);
    return [{ check: "server", ...ok(serverUrl()) }, { check: "token", ...token }, ...(await checkSetUp(reins))];
  } catch (error) {
    const check = isReinsError(error) && error.code === "unauthenticated" ? "token" : "server";
    process.exitCode = describeFailure(error).exitCode;
    return [{ check, status: "failed", message: messageOf(error) }];
  }
}

async function doctor(reins: Client, { json }: Format): Promise<void> {
  const items = [await attempt("git", checkGit), ...(await checkServer(reins))];
  if (items.some(({ status }) => status === "failed")) {
    process.exitCode ??= exitCodes.failed;
  }
  if (json) {
    printJson({ items });
    return;
  }
  print(
    items.map(({ check, status, message }) => [
      toned(tones[status], status.padEnd(9)),
      check.padEnd(11),
      oneLine(message),
    ]),
  );
}

export function doctorCommand(reins: Client): Command {
  return new Command("doctor")
    .description("Check git, the server, your token and this repository")
    .action((_, command: Command) => doctor(reins, command.optsWithGlobals()));
}
