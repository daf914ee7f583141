import { closeSync } from "node:fs";
import { finished } from "node:stream/promises";
import { messageOf } from "@/lib/base/errors";
import { limits } from "@/lib/base/limits";
import { maskSecrets } from "../masking";
import { CapturedOutput } from "./captured-output";
import type { Command, CommandResult } from "./command";
import { Gateway } from "./gateway";
import { type OutputPipe, openOutputPipe } from "./output-pipe";
import { startSandboxedShell } from "./sandboxed-shell";
import { quote, type Shell, type Stdio } from "./shell";
import { startUnconfinedShell } from "./unconfined-shell";

const REPORT_MS = 100;

/** An unconfined process that left its group may hold the output open for ever. */
const DRAIN_MS = 1000;

type Job = Omit<Command, "unconfined">;
type Ending = Pick<CommandResult, "exitCode" | "timedOut">;

export function runUnconfined(job: Job): Promise<CommandResult> {
  return supervise(job, (stdio) => startUnconfinedShell(job.confinement, stdio));
}

export async function runSandboxed(job: Job, bwrap: string): Promise<CommandResult> {
  const { confinement } = job;
  const gateway = confinement.allowedHosts.length > 0 ? new Gateway(confinement.allowedHosts) : null;
  try {
    const start = (stdio: Stdio): Promise<Shell> => startSandboxedShell({ bwrap, confinement, gateway, stdio });
    return await supervise(job, start);
  } finally {
    gateway?.close();
  }
}

async function supervise(job: Job, start: (stdio: Stdio) => Promise<Shell>): Promise<CommandResult> {
  const startedAt = performance.now();
  const capture = await startCapture(job.onOutput);
  const stdout = job.attach && (await openOutputPipe());
  const stdio: Stdio = stdout ? ["pipe", stdout.writeFd, capture.fd] : ["ignore", capture.fd, capture.fd];
  const shell = await start(stdio).catch(async (cause: unknown) => {
    stdout?.reader.resume();
    await drain(stdout);
    const said = (await capture.finish()).text(limits.toolResultChars);
    throw new Error(`${messageOf(cause)} ${said}`.trim(), { cause });
  });
  if (stdout && shell.stdin) {
    // The command may end without reading. Its exit code says why.
    job.attach?.({ stdin: shell.stdin.on("error", () => {}), stdout: stdout.reader, kill: shell.kill });
  }
  const ending = await runScript(shell, job);
  const [output, notes] = await Promise.all([capture.finish(), shell.notes(), drain(stdout)]);
  job.signal?.throwIfAborted();

  const footer = maskSecrets(notes.map((note) => `\n[${note}]`).join(""));
  return {
    ...ending,
    output: output.text(limits.toolResultChars - footer.length) + footer,
    durationMs: Math.round(performance.now() - startedAt),
  };
}

async function runScript(shell: Shell, { script, variables = {}, signal, timeoutMs }: Job): Promise<Ending> {
  const exports = Object.entries(variables).map(([name, value]) => `export ${quote(`${name}=${value}`)}\n`);
  let timedOut = false;
  const timer = setTimeout(() => {
    timedOut = true;
    shell.kill();
  }, timeoutMs);
  signal?.addEventListener("abort", shell.kill);
  shell.script.end(signal?.aborted ? "" : exports.join("") + script);

  const exitCode = await shell.ended;
  clearTimeout(timer);
  signal?.removeEventListener("abort", shell.kill);
  shell.script.destroy();
  return { exitCode: timedOut ? null : exitCode, timedOut };
}

async function startCapture(onOutput: Job["onOutput"]): Promise<{ fd: number; finish(): Promise<CapturedOutput> }> {
  const { reader, writeFd } = await openOutputPipe();
  const output = new CapturedOutput();
  let pendingReport: NodeJS.Timeout | undefined;
  const report = (): void => {
    clearTimeout(pendingReport);
    pendingReport = undefined;
    onOutput?.(output.latest());
  };
  reader.on("data", (chunk: string) => {
    output.append(chunk);
    pendingReport ??= setTimeout(report, REPORT_MS);
  });

  const finish = async (): Promise<CapturedOutput> => {
    await drain({ reader, writeFd });
    if (pendingReport !== undefined) {
      report();
    }
    return output;
  };
  return { fd: writeFd, finish };
}

async function drain(pipe: OutputPipe | undefined): Promise<void> {
  if (pipe) {
    closeSync(pipe.writeFd);
    await finished(pipe.reader, { signal: AbortSignal.timeout(DRAIN_MS) }).catch(() => pipe.reader.destroy());
  }
}
