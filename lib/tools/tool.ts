import { z } from "zod";
import { ReinsError } from "@/lib/base/errors";
import { describeIssues } from "@/lib/base/issues";
import type { RaisedSignal } from "@/lib/base/steering";
import type { CommandResult } from "@/lib/platform/process/command";
import type { Workspace } from "@/lib/projects/workspaces/workspace";
import type { Run } from "@/prisma/generated/client";

/** What a run lends to a tool. `ask` and `runCommand` may suspend the run, so a tool calls them before any effect. */
export type ToolContext = {
  run: Pick<Run, "id" | "agentId" | "goalId" | "simulation" | "scripted">;
  /** Names this call within its run, and is the same when the call is made again after a wait or a crash. */
  occasion: string;
  /** The call's JSON as the model wrote it, in which large numbers are still exact. */
  inputText: string;
  signal: AbortSignal;
  workspace(): Promise<Pick<Workspace, "path" | "git">>;
  runCommand(script: string): Promise<CommandResult>;
  ask(question: string): Promise<string>;
  /** Hands a signal to the coordinator, in the transaction that records the call. */
  raise(signal: RaisedSignal): void;
};

type Definition<Input> = {
  name: string;
  description: string;
  input: z.ZodType<Input>;
  /** What the tool does to the workspace. A write is followed by a checkpoint of the files. */
  files: "none" | "reads" | "writes";
  /** A few words on one call, for a timeline. */
  subject(input: Input): string;
  /** Throws a `ReinsError` for a mistake that the model should hear about and mend. */
  run(input: Input, context: ToolContext): Promise<string>;
};

export type PreparedCall = { subject: string; run(context: ToolContext): Promise<string> };

export type Tool = Pick<Definition<unknown>, "name" | "description" | "files"> & {
  inputSchema: Record<string, unknown>;
  prepare(input: unknown): PreparedCall;
};

export function defineTool<Input>({ input, subject, run, ...about }: Definition<Input>): Tool {
  const { $schema: _dialect, ...inputSchema } = z.toJSONSchema(input, { io: "input" });
  return {
    ...about,
    inputSchema,
    prepare(given) {
      const parsed = input.safeParse(given);
      if (!parsed.success) {
        throw new ReinsError(
          "invalid_input",
          `The input does not fit ${about.name}. ${describeIssues(parsed.error.issues)}`,
        );
      }
      return { subject: subject(parsed.data), run: (context) => run(parsed.data, context) };
    },
  };
}
