import { writeFile } from "node:fs/promises";
import path from "node:path";
import { type Harness, programOf } from "@/lib/agents/harnesses/schema";
import { messageOf } from "@/lib/base/errors";
import { limits } from "@/lib/base/limits";
import { clip } from "@/lib/base/text";
import { CapturedOutput } from "@/lib/platform/process/captured-output";
import { runCommand } from "@/lib/platform/process/run-command";
import { quote } from "@/lib/platform/process/shell";
import { RunFailure } from "../../failures";
import type { Completion } from "../../finish-run";
import type { StepContent } from "../../schema";
import type { RunSession } from "../../session";
import { briefingFor } from "../outside/briefing";
import { type Program, prepareProgram } from "../outside/program";
import { outsideReply, workOutside } from "../outside/work-outside";

const SHOWN_ERROR_CHARS = 2000;

/** `failure` is null for an exit code of 0. */
type Execution = { stdout: string; stderr: string; failure: unknown };

/** Any program. It is one step, so that a restart runs it on the files that it began with, and not on half its work. */
export function runProgram(session: RunSession, harness: Harness): Promise<Completion> {
  return workOutside(session, async () => {
    const program = await prepareProgram(session, harness);
    const text = `Started ${programOf(harness)}. ${program.terms}`;
    await session.record(async () => [{ kind: "session", text }]);

    const startedAt = session.clock.workedMs;
    const { stdout, stderr, failure } = await execute(session, program);
    session.interrupted.throwIfAborted();
    await session.checkpointFiles();
    const call: StepContent = {
      kind: "tool",
      call_id: `command-${session.history.length}`,
      name: "command",
      input: JSON.stringify({ command: program.line }),
      subject: program.line,
      status: failure ? "failed" : "succeeded",
      text: clip([stdout, stderr, failure ? "" : "It exited with 0."].join("\n").trim(), limits.toolResultChars),
    };
    const reply = outsideReply(stdout.trim() ? [{ type: "text", text: stdout }] : [], "ended");
    await session.record(async () => (failure ? [call] : [call, reply]), session.clock.workedMs - startedAt);
    if (failure) {
      throw failure;
    }
  });
}

async function execute(session: RunSession, { command, home }: Program): Promise<Execution> {
  const taskFile = path.join(home.given, "task.md");
  await writeFile(taskFile, `${briefingFor(session)}\n`);
  const printed = new CapturedOutput();
  const stdout = (): string => printed.text(limits.promptBytes);
  try {
    const { exitCode, output } = await runCommand({
      ...command,
      script: `${command.script} < ${quote(taskFile)}`,
      variables: { ...command.variables, REINS_TASK_FILE: taskFile },
      signal: session.signal,
      attach: (attachment) =>
        attachment.stdout.on("data", (chunk: string) => {
          printed.append(chunk);
          session.output.show(chunk);
        }),
    });
    const ending = exitCode === null ? "was killed" : `exited with ${exitCode}`;
    const message = `The command ${ending}.\n${clip(output || stdout(), SHOWN_ERROR_CHARS)}`.trim();
    return { stdout: stdout(), stderr: output, failure: exitCode === 0 ? null : new RunFailure("harness", message) };
  } catch (failure) {
    return { stdout: stdout(), stderr: messageOf(failure), failure };
  }
}
