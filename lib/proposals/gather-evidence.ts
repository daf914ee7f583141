import { isReinsError } from "@/lib/base/errors";
import type { GoalSettings, ProjectSettings } from "@/lib/projects/settings";
import { type Commander, runChecks } from "@/lib/runs/commands";
import type { Evidence } from "./schema";

export type RequiredCheck = { kind: "build" | "test"; setting: string; command: string | undefined };

export function requiredChecks(goal: GoalSettings, project: ProjectSettings): RequiredCheck[] {
  const build: RequiredCheck = { kind: "build", setting: "require_build", command: project.build_command };
  const test: RequiredCheck = { kind: "test", setting: "require_tests", command: project.test_command };
  return [...(goal.require_build ? [build] : []), ...(goal.require_tests ? [test] : [])];
}

export function passed(evidence: Evidence[]): boolean {
  return evidence.every(({ exit_code }) => exit_code === 0);
}

/** Runs the required checks on exactly `commit`. Only an exit code of 0 passes. */
export async function gatherEvidence(
  commander: Commander,
  settings: GoalSettings,
  commit: string,
): Promise<Evidence[]> {
  const { project } = commander;
  const checks = requiredChecks(settings, project.settings).map(({ kind, command }) => ({
    kind,
    command: command ?? `echo "The project no longer has a ${kind}_command."; exit 1`,
  }));
  try {
    const results = await runChecks(commander, commit, checks);
    return results.map(({ check, result }) => ({
      ...check,
      commit,
      exit_code: result.exitCode,
      duration_ms: result.durationMs,
      output: result.output,
    }));
  } catch (error) {
    if (!isReinsError(error) || error.code === "forbidden") {
      throw error;
    }
    const command = project.settings.setup_command ?? "";
    return [{ kind: "setup", command, commit, exit_code: null, duration_ms: 0, output: error.message }];
  }
}
