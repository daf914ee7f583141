import path from "node:path";
import type { Command } from "commander";
import { z } from "zod";
import { type Client, findOperation, perform } from "../client";
import { isInline } from "../document-option";
import { projectHere, projectsHere } from "../local-repository";
import { type Options, operationCommand } from "../operation-command";
import type { Operation } from "../operation-table";
import { STANDARD_INPUT } from "../read-file";
import { showAnswer } from "../show-answer";
import type { Row } from "../table";
import { remark, toned } from "../terminal";
import { titleOf } from "./run";
import { launch } from "./watch";

const created = z.looseObject({ id: z.string() });

/** A title and an objective stand in for each other, and the name of the tasks' file for both. */
function wordsFor({ title, objective, issue_url }: Row, { tasks }: Options): Row {
  const isFile = typeof tasks === "string" && tasks !== STANDARD_INPUT && !isInline(tasks);
  const said = objective ?? title ?? (isFile ? path.parse(tasks).name : undefined);
  return typeof said === "string" && !issue_url ? { title: titleOf(said), objective: said } : {};
}

async function projectFor(reins: Client, input: Row, options: Options): Promise<Row> {
  const isOpen = options.project !== false && !("project_id" in input);
  return isOpen && (await projectsHere(reins))?.length ? { project_id: (await projectHere(reins)).id } : {};
}

/** The operation's own command, with the defaults that a terminal can give. */
export function createGoalCommand(reins: Client, operations: Operation[]): Command {
  const operation = findOperation(operations, "goals.create");
  const command = operationCommand(operation, async (input, options) => {
    const defaults = { ...wordsFor(input, options), ...(await projectFor(reins, input, options)) };
    const goal = created.parse(await perform(operation, { ...defaults, ...input }));
    if (options.start || options.watch) {
      await launch(reins, goal.id, { json: options.json, watch: Boolean(options.watch) });
      return;
    }
    showAnswer(goal, options);
    remark(options.json ? [] : [toned("dim", `It is a draft. Start it with: reins goal start ${goal.id}`)]);
  });
  return command
    .option("--no-project", "Do not take the project from the repository that you are in")
    .option("--start", "Start it at once")
    .option("-w, --watch", "Start it, and follow it until it ends or needs a person");
}
