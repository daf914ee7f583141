import picomatch from "picomatch";
import type { ProjectSettings } from "@/lib/projects/settings";
import { pathsOf } from "./changed-files";
import type { ChangedFile, Flag } from "./schema";

const options = { dot: true, nocase: true };

const isTest = picomatch(
  [
    "**/{test,tests,spec,__tests__,e2e}/**",
    "**/*[._-]{test,spec}.*",
    "**/test[._-]*",
    "**/*Tests?(.java|.cs|.kt|.swift)",
  ],
  options,
);

const isCheckConfiguration = picomatch(
  [
    "{.github/workflows,.circleci,.ci,.husky}/**",
    "**/{package.json,Makefile,justfile,tox.ini,pytest.ini,conftest.py,pyproject.toml,noxfile.py,.gitlab-ci.yml}",
    "**/{jest,vitest,playwright}.config.*",
  ],
  options,
);

/** As in .gitignore: a pattern also covers all that lies under it, and one with no slash applies in every folder. */
function protectedMatcher(patterns: string[]): (path: string) => boolean {
  const globs = patterns.flatMap((given) => {
    const pattern = given.replace(/(?<=.)\/$/, "");
    const glob = pattern.includes("/") ? pattern.replace(/^\.?\//, "") : `**/${pattern}`;
    return [glob || "**", `${glob}/**`];
  });
  // `**` matches no line break, and a name that holds one must not slip past.
  const matches = picomatch(globs, { ...options, nonegate: true });
  return (path) => matches(path.replace(/[\n\r\u2028\u2029]/g, "_"));
}

/** The files that the project's own commands name, such as `scripts/check.sh`. */
function namedByCommands({ setup_command, build_command, test_command }: ProjectSettings): Set<string> {
  const words = [setup_command, build_command, test_command].flatMap(
    (command) => command?.split(/[\s;&|<>"'()=]+/) ?? [],
  );
  return new Set(words.map((word) => word.replace(/^\.\//, "")));
}

/** What a reviewer should look at twice, judged from names alone. */
export function flagFiles(files: ChangedFile[], settings: ProjectSettings): Flag[] {
  const isProtected = protectedMatcher(settings.protected_paths ?? []);
  const named = namedByCommands(settings);
  return files.flatMap((file) => {
    const { path, old_path, status } = file;
    const flags: Flag[] = [];
    const guarded = pathsOf(file).find(isProtected);
    if (guarded !== undefined) {
      flags.push({ kind: "protected_path", path, message: `${guarded} is a protected path.` });
    }
    if (isTest(old_path ?? path) && (status === "deleted" || !isTest(path))) {
      flags.push({ kind: "deleted_test", path, message: `The test ${old_path ?? path} is removed.` });
    }
    if (pathsOf(file).some((one) => named.has(one) || isCheckConfiguration(one))) {
      flags.push({ kind: "check_script", path, message: `${path} decides what the checks do, and it changes.` });
    }
    return flags;
  });
}
