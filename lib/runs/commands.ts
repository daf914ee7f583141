import { ReinsError } from "@/lib/base/errors";
import { limits } from "@/lib/base/limits";
import type { CommandResult } from "@/lib/platform/process/command";
import { runCommand } from "@/lib/platform/process/run-command";
import { sandboxStatus } from "@/lib/platform/process/sandbox";
import { sha256 } from "@/lib/platform/secrets";
import type { Project } from "@/lib/projects/project";
import { acquireWorkspace } from "@/lib/projects/workspaces/pool";
import type { Workspace, WorkspaceRequest } from "@/lib/projects/workspaces/workspace";
import { answerTo } from "./questions";

/** Who wants commands run, and on what terms. */
export type Commander = {
  project: Project;
  /** The run or unit that a request for permission comes from. */
  askerId: string;
  /** A simulation has no outside effect: no network, and nothing outside the sandbox. */
  simulation: boolean;
  signal: AbortSignal;
  onOutput?: (latest: string) => void;
};

/** Whether `script` is to run with no sandbox. Throws `Unanswered` while a person has yet to say, and a refusal if it may not run. */
export async function clearCommand(
  { project, askerId, simulation }: Pick<Commander, "askerId" | "simulation"> & { project: Project | null },
  occasion: string,
  script: string,
): Promise<boolean> {
  const sandbox = await sandboxStatus();
  if (sandbox.available) {
    return false;
  }
  if (simulation) {
    throw new ReinsError("forbidden", `A simulation runs no command without a sandbox. ${sandbox.remedy}`);
  }
  if (project?.settings.allow_unconfined_commands) {
    return true;
  }
  const { allow, answer } = await answerTo({
    askerId,
    key: `${occasion}:${sha256(script)}`,
    kind: "permission",
    text: script,
  });
  if (!allow) {
    throw new ReinsError(
      "forbidden",
      `A person refused to let this command run without a sandbox. ${answer ?? ""}`.trim(),
    );
  }
  return true;
}

export async function openWorkspace(
  commander: Commander,
  files: Pick<WorkspaceRequest, "holder" | "base" | "files">,
): Promise<Workspace> {
  const { project, signal, onOutput } = commander;
  const setup = project.settings.setup_command;
  const unconfined = setup !== undefined && (await clearCommand(commander, "setup", setup));
  return acquireWorkspace(project, { ...files, unconfined, signal, onOutput });
}

export function runInWorkspace(
  commander: Commander,
  workspace: Workspace,
  script: string,
  unconfined: boolean,
): Promise<CommandResult> {
  const { simulation, signal, onOutput } = commander;
  const confinement = simulation ? { ...workspace.confinement, allowedHosts: [] } : workspace.confinement;
  return runCommand({ script, confinement, unconfined, timeoutMs: limits.commandMs, signal, onOutput });
}

/** Runs checks in order on exactly `commit`, in a clean workspace that no agent has touched. */
export async function runChecks<Check extends { command: string }>(
  commander: Commander,
  commit: string,
  checks: Check[],
): Promise<{ check: Check; result: CommandResult }[]> {
  if (checks.length === 0) {
    return [];
  }
  // All permissions come first, so that waiting for one never makes an earlier check run twice.
  const cleared = [];
  for (const check of checks) {
    cleared.push({ check, unconfined: await clearCommand(commander, commit, check.command) });
  }
  const workspace = await openWorkspace(commander, {
    holder: `checks:${commander.askerId}`,
    base: commit,
    files: commit,
  });
  try {
    const results = [];
    for (const { check, unconfined } of cleared) {
      results.push({ check, result: await runInWorkspace(commander, workspace, check.command, unconfined) });
    }
    return results;
  } finally {
    workspace.release({ keep: false });
  }
}
