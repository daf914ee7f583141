import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { once } from "node:events";
import { devNull } from "node:os";
import { pipeline, Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { maskSecrets } from "../masking";
import { type Output, runByDeputy } from "../process/deputy";

export type GitOptions = {
  /** A git directory that Reins owns or an admin named. Never one that an agent could write to. */
  gitDir?: string;
  cwd?: string;
  input?: string | Buffer | Readable;
  env?: Record<string, string>;
  signal?: AbortSignal | undefined;
  /**
   * Lets the server account's git configuration apply. Talking to a person's repository needs it, for
   * credential helpers and filters. Work in Reins's own store does not, and must not depend on it.
   */
  userConfig?: boolean;
  /** A program and its arguments, which in turn starts git. */
  launcher?: string[];
};

export type GitResult = { exitCode: number | null; stdout: Buffer; stderr: string };

const KEPT_GIT_VARIABLES = /^GIT_(SSH|SSL|ASKPASS|CONFIG_(GLOBAL|SYSTEM|NOSYSTEM)|EXEC_PATH|PROXY)/;

function environment({ gitDir, env, userConfig }: GitOptions): NodeJS.ProcessEnv {
  const inherited = { ...process.env };
  for (const name of Object.keys(inherited)) {
    if (name.startsWith("REINS_") || (name.startsWith("GIT_") && !KEPT_GIT_VARIABLES.test(name))) {
      delete inherited[name];
    }
  }
  return {
    ...inherited,
    ...(userConfig ? {} : { GIT_CONFIG_GLOBAL: devNull, GIT_CONFIG_NOSYSTEM: "1", XDG_CONFIG_HOME: devNull }),
    ...(gitDir ? { GIT_DIR: gitDir } : {}),
    GIT_TERMINAL_PROMPT: "0",
    GIT_LITERAL_PATHSPECS: "1",
    LC_ALL: "C",
    ...env,
  };
}

function commandLine(args: string[], { launcher = [] }: GitOptions): string[] {
  return [...launcher, "git", ...args];
}

/** Starts git, for a caller that streams its input or its output. */
export function startGit(args: string[], options: GitOptions): ChildProcessWithoutNullStreams {
  const [program = "git", ...rest] = commandLine(args, options);
  const child = spawn(/* turbopackIgnore: true */ program, rest, {
    cwd: options.cwd,
    env: environment(options),
    signal: options.signal,
  });
  // Git may exit without reading its input. Its exit code says why.
  child.stdin.on("error", () => {});
  const { input } = options;
  if (input instanceof Readable) {
    pipeline(input, child.stdin, () => {});
  } else {
    child.stdin.end(input);
  }
  return child;
}

async function outputOf(child: ChildProcessWithoutNullStreams): Promise<Output> {
  const [stdout, stderr] = await Promise.all([buffer(child.stdout), buffer(child.stderr), once(child, "close")]);
  return { exitCode: child.exitCode, stdout, stderr };
}

/** Runs git and reports how it ended. */
export async function tryGit(args: string[], options: GitOptions = {}): Promise<GitResult> {
  const { input, cwd = process.cwd(), signal } = options;
  const { exitCode, stdout, stderr } = await (input instanceof Readable
    ? outputOf(startGit(args, options))
    : runByDeputy({ argv: commandLine(args, options), cwd, env: environment(options), input }, signal));
  return { exitCode, stdout, stderr: maskSecrets(stderr.toString().trim()) };
}

/** Runs git, and throws what it said unless it succeeded. */
export async function gitBytes(args: string[], options: GitOptions = {}): Promise<Buffer> {
  const { exitCode, stdout, stderr } = await tryGit(args, options);
  if (exitCode !== 0) {
    throw new Error(stderr || `git ${args[0]} ended with code ${exitCode}.`);
  }
  return stdout;
}

export async function git(args: string[], options: GitOptions = {}): Promise<string> {
  return (await gitBytes(args, options)).toString().trimEnd();
}
