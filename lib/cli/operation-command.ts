import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { Command } from "commander";
import { z } from "zod";
import { readPages } from "@/lib/base/read-pages";
import { type Events, perform } from "./client";
import { fieldOptions, inputFrom, kebab } from "./field-options";
import type { Operation } from "./operation-table";
import { type Format, showAnswer } from "./show-answer";
import { isRow, type Row, spell } from "./table";
import { print, printable, printJson } from "./terminal";

export type Options = Row & Format;

/** What a command does with the input that its arguments and options spell. */
export type Act = (input: Row, options: Options) => Promise<void>;

const page = z.object({ items: z.array(z.unknown()), next_cursor: z.string().nullable() });

function isEvents(answer: unknown): answer is Events {
  return isRow(answer) && Symbol.asyncIterator in answer;
}

/** A file or a pipe gets the very bytes, since a patch must apply and a proof must verify. */
async function download(bytes: Readable): Promise<void> {
  const shown = process.stdout.isTTY ? bytes.setEncoding("utf8").map(printable) : bytes;
  await pipeline(shown, process.stdout, { end: false });
}

async function follow(events: Events, { json }: Format): Promise<void> {
  for await (const event of events) {
    if (json) {
      printJson(event, 0);
    } else {
      print([spell("", event).replace(/\s+/g, " ")]);
    }
  }
}

async function wholeList(operation: Operation, input: Row): Promise<unknown> {
  const start = typeof input.cursor === "string" ? input.cursor : undefined;
  const items = await readPages(async (at) => page.parse(await perform(operation, { ...input, ...at })), start);
  return { items, next_cursor: null };
}

async function performAndShow(operation: Operation, input: Row, options: Options): Promise<void> {
  const answer = await (options.all ? wholeList(operation, input) : perform(operation, input));
  if (answer instanceof Readable) {
    await download(answer);
  } else if (isEvents(answer)) {
    await follow(answer, options);
  } else {
    showAnswer(answer, options);
  }
}

/** The names in the operation's path are the command's arguments, and its other fields are options. */
export function operationCommand(
  operation: Operation,
  act: Act = (input, options) => performAndShow(operation, input, options),
): Command {
  const { id, method, path, summary, roleNote, parameters, fields } = operation;
  const command = new Command(kebab(id.slice(id.lastIndexOf(".") + 1)))
    .description(summary)
    .addHelpText("after", `\n${method} ${path}. ${roleNote}`);
  for (const name of parameters) {
    command.argument(`<${kebab(name)}>`);
  }
  for (const option of fieldOptions(operation)) {
    command.addOption(option);
  }
  if (["cursor", "limit"].every((name) => fields.some((field) => field.name === name))) {
    command.option("--all", "Read every page");
  }
  return command.action(async () => {
    const options: Options = command.optsWithGlobals();
    const named = Object.fromEntries(parameters.map((name, index) => [name, command.args[index]]));
    await act({ ...(await inputFrom(operation, options)), ...named }, options);
  });
}
