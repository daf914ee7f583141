import { Command, CommanderError } from "commander";
import manifest from "@/package.json";
import { createClient } from "./client";
import { applyAgentsCommand } from "./commands/apply-agents";
import { approveCommand } from "./commands/approve";
import { checkoutCommand } from "./commands/checkout";
import { createGoalCommand } from "./commands/create-goal";
import { doctorCommand } from "./commands/doctor";
import { inboxCommand } from "./commands/inbox";
import { runCommand } from "./commands/run";
import { watchCommand } from "./commands/watch";
import { whyCommand } from "./commands/why";
import { CONNECTION_HELP } from "./connection";
import { describeFailure, EXIT_CODES_HELP, exitCodes } from "./exit-codes";
import { kebab } from "./field-options";
import { localCommands } from "./local-commands";
import { operationCommand } from "./operation-command";
import type { Operation } from "./operation-table";
import { fail } from "./stop";
import { printable, remark } from "./terminal";

function commandNamed(parent: Command, name: string): Command | undefined {
  return parent.commands.find((command) => command.name() === name);
}

/** A table of the router answers to its name and to the singular, unless that is a command already. */
function groupIn(parent: Command, key: string): Command {
  const name = kebab(key);
  const singular = name.replace(/ies$/, "y").replace(/(?<=ch|ss)es$|s$/, "");
  const existing = commandNamed(parent, name);
  if (existing) {
    return existing;
  }
  const group = parent.command(name);
  return singular === name || commandNamed(parent, singular) ? group : group.alias(singular);
}

function addOperations(program: Command, operations: Operation[], applyAgents: Command, createGoal: Command): void {
  program.commandsGroup("Every operation, by what it acts on:");
  for (const operation of operations) {
    const group = operation.id.split(".").slice(0, -1).reduce(groupIn, program);
    group.addCommand(operation.id === "goals.create" ? createGoal : operationCommand(operation));
  }
  groupIn(program, "agents").addCommand(applyAgents);
  for (const group of program.commands.filter((command) => command.description() === "")) {
    group.summary(group.commands.map((command) => command.name()).join(", "));
  }
}

/** A reader such as `head` may leave before the end, and that is no fault. */
function endWithReader(): void {
  process.stdout.on("error", (error: NodeJS.ErrnoException) => (error.code === "EPIPE" ? process.exit() : fail(error)));
}

/** What every command that talks to a server has in common. */
function applyConventions(command: Command, exempt: Command[]): void {
  command
    .option("--json", "Print JSON")
    .exitOverride()
    .showHelpAfterError("Add --help to see what it takes.")
    .configureOutput({ writeErr: (text) => process.stderr.write(printable(text)) });
  if (command.parent) {
    command.hook("preAction", endWithReader);
  }
  for (const inner of command.commands.filter((one) => !exempt.includes(one))) {
    applyConventions(inner, exempt);
  }
}

export function buildProgram(operations: Operation[]): Command {
  const reins = createClient(operations);
  const program = new Command("reins")
    .description(manifest.description)
    .version(manifest.version)
    .enablePositionalOptions()
    .commandsGroup("Daily work:")
    .helpCommand(true)
    .addHelpText("after", `\n${CONNECTION_HELP}\n\n${EXIT_CODES_HELP}`)
    .addCommand(runCommand(reins, operations));
  for (const daily of [watchCommand, inboxCommand, approveCommand, checkoutCommand, whyCommand, doctorCommand]) {
    program.addCommand(daily(reins));
  }
  const tokenless = localCommands();
  for (const command of tokenless) {
    program.addCommand(command.helpGroup("With no token:"));
  }
  addOperations(program, operations, applyAgentsCommand(reins), createGoalCommand(reins, operations));
  applyConventions(program, tokenless);
  return program;
}

export async function runProgram(program: Command, args: string[]): Promise<void> {
  try {
    await program.parseAsync(args, { from: "user" });
  } catch (error) {
    if (error instanceof CommanderError) {
      process.exitCode = error.exitCode === 0 ? exitCodes.done : exitCodes.badInput;
      return;
    }
    const { exitCode, code, message } = describeFailure(error);
    remark([args.includes("--json") ? JSON.stringify({ code, message }) : message]);
    process.exitCode = exitCode;
  }
}
