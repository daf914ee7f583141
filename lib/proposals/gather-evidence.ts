import { isReinsError } from "@/lib/base/errors";
import { db } from "@/lib/platform/db/connection";
import { fromJson } from "@/lib/platform/db/stored";
import { transact } from "@/lib/platform/db/transact";
import { treeOf } from "@/lib/platform/git/objects";
import { sha256 } from "@/lib/platform/secrets";
import type { Project } from "@/lib/projects/project";
import type { GoalSettings, ProjectSettings } from "@/lib/projects/settings";
import { storeOf } from "@/lib/projects/store";
import { type Commander, runChecks } from "@/lib/runs/commands";
import { type Evidence, evidence } from "./schema";

export type RequiredCheck = { kind: "build" | "test"; setting: string; command: string | undefined };

export function requiredChecks(goal: GoalSettings, project: ProjectSettings): RequiredCheck[] {
  const build: RequiredCheck = { kind: "build", setting: "require_build", command: project.build_command };
  const test: RequiredCheck = { kind: "test", setting: "require_tests", command: project.test_command };
  return [...(goal.require_build ? [build] : []), ...(goal.require_tests ? [test] : [])];
}

export function passed(found: Evidence[]): boolean {
  return found.every(({ exit_code }) => exit_code === 0);
}

function keyOf({ id, settings }: Project, tree: string, command: string): string {
  return sha256(JSON.stringify([id, tree, command, settings.setup_command, settings.copy_files]));
}

/**
 * Evidence from the required checks on exactly the files of `commit`. Only an exit code of 0 passes. A pass is
 * remembered for its tree and not run again; a failure is not, since it may be the machine's.
 */
export async function gatherEvidence(
  commander: Commander,
  settings: GoalSettings,
  commit: string,
): Promise<Evidence[]> {
  const { project } = commander;
  const required = requiredChecks(settings, project.settings);
  if (required.length === 0) {
    return [];
  }
  const tree = await treeOf(storeOf(project.id), commit);
  const checks = required.map(({ kind, command }) => ({
    kind,
    command: command ?? `echo "The project no longer has a ${kind}_command."; exit 1`,
  }));
  const keys = checks.map(({ command }) => keyOf(project, tree, command));
  const remembered = await db().passedCheck.findMany({ where: { key: { in: keys } } });
  // The tests may need what the build leaves behind, so it is all or nothing.
  if (remembered.length === new Set(keys).size) {
    const passes = remembered.map((row) => fromJson(evidence, row.evidence));
    return checks.flatMap((check) =>
      passes.filter(({ command }) => command === check.command).map((pass) => ({ ...pass, ...check, commit })),
    );
  }
  const found = await run(commander, checks, commit, tree);
  await transact(async (tx) => {
    for (const pass of found.filter(({ exit_code }) => exit_code === 0)) {
      const row = { key: keyOf(project, tree, pass.command), projectId: project.id, evidence: JSON.stringify(pass) };
      await tx.passedCheck.upsert({ where: { key: row.key }, create: row, update: row });
    }
  });
  return found;
}

async function run(
  commander: Commander,
  checks: Pick<Evidence, "kind" | "command">[],
  commit: string,
  tree: string,
): Promise<Evidence[]> {
  try {
    const results = await runChecks(commander, commit, checks);
    return results.map(({ check, result: { exitCode, durationMs, output } }) => ({
      ...check,
      commit,
      tree,
      exit_code: exitCode,
      duration_ms: durationMs,
      output,
    }));
  } catch (error) {
    if (!isReinsError(error) || error.code === "forbidden") {
      throw error;
    }
    const command = commander.project.settings.setup_command ?? "";
    return [{ kind: "setup", command, commit, tree, exit_code: null, duration_ms: 0, output: error.message }];
  }
}
