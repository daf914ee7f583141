import { ReinsError } from "@/lib/base/errors";
import { newId } from "@/lib/base/ids";
import { limits } from "@/lib/base/limits";
import type { CommandResult } from "@/lib/platform/process/command";
import { runCommand } from "@/lib/platform/process/run-command";
import { sandboxStatus } from "@/lib/platform/process/sandbox";
import { inTurn } from "@/lib/platform/turns";
import type { Project } from "./project";
import type { SetupReport, SetupStep } from "./schema";
import { fetchTarget } from "./store";
import { acquireWorkspace } from "./workspaces/pool";
import { forgetSetups } from "./workspaces/recipe";

/** Runs set-up afresh on the target's tip, then the build and the tests, as far as the first that fails. */
export function testSetup(project: Project, signal?: AbortSignal): Promise<SetupReport> {
  return inTurn(`test-setup:${project.id}`, async () => {
    const steps: SetupStep[] = [];
    const isOk = (): boolean => steps.every((step) => step.exit_code === 0);
    try {
      await runSteps(project, steps, signal);
    } catch (error) {
      // A failed set-up is thrown, and is in the report already.
      if (isOk()) {
        throw error;
      }
    }
    return { ok: isOk(), steps };
  });
}

async function runSteps(project: Project, steps: SetupStep[], signal: AbortSignal | undefined): Promise<void> {
  const unconfined = await mustRunUnconfined(project);
  const base = await fetchTarget(project, signal);
  forgetSetups(project.id);
  const onSetUp = (result: CommandResult): void => {
    steps.push(stepOf("setup", project.settings.setup_command ?? "", result));
  };
  const order = { holder: newId("test"), base, files: base, unconfined, signal, onSetUp };
  const workspace = await acquireWorkspace(project, order);
  try {
    for (const kind of ["build", "test"] as const) {
      const script = project.settings[`${kind}_command`];
      if (script !== undefined && steps.every((step) => step.exit_code === 0)) {
        const { confinement } = workspace;
        const result = await runCommand({ script, confinement, unconfined, timeoutMs: limits.commandMs, signal });
        steps.push(stepOf(kind, script, result));
      }
    }
  } finally {
    workspace.release({ keep: false });
  }
}

async function mustRunUnconfined({ settings }: Project): Promise<boolean> {
  const sandbox = await sandboxStatus();
  if (!sandbox.available && !settings.allow_unconfined_commands) {
    throw new ReinsError(
      "conflict",
      `${sandbox.reason} ${sandbox.remedy} Or set allow_unconfined_commands, to run commands with no sandbox.`,
    );
  }
  return !sandbox.available;
}

function stepOf(kind: SetupStep["kind"], command: string, result: CommandResult): SetupStep {
  const output = result.timedOut ? `${result.output}\nThe command ran out of time and was stopped.` : result.output;
  return { kind, command, exit_code: result.exitCode, output, duration_ms: Math.round(result.durationMs) };
}
