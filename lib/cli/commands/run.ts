import { Command, Option } from "commander";
import { ReinsError } from "@/lib/base/errors";
import { oneLine } from "@/lib/base/text";
import type { ProjectView } from "@/lib/projects/schema";
import type { Client } from "../client";
import { parseNumber } from "../field-options";
import { askGit, projectHere } from "../local-repository";
import type { Operation } from "../operation-table";
import { readText, STANDARD_INPUT } from "../read-file";
import type { Format } from "../show-answer";
import { shorten } from "../table";
import { remark, toned } from "../terminal";
import { launch } from "./watch";

type Options = Format & {
  project?: string | false;
  agent?: string;
  plan?: boolean;
  title?: string;
  maxCost?: number;
  watch?: boolean;
};

/** A title becomes a commit's subject, and this is as much of one as git's tools show. */
const TITLE_CHARS = 72;

export function titleOf(objective: string): string {
  return shorten(oneLine(objective.trim().split("\n", 1).join("")), TITLE_CHARS);
}

/** `reins run list` is a slip for `reins runs list`, and must not pay an agent to work on "list". */
function refuseSlip([first, ...rest]: string[], operations: Operation[]): void {
  const isCommand = operations.some(({ id }) => id === `runs.${first}`);
  if (isCommand && rest.every((word) => word.startsWith("run_"))) {
    const meant = ["reins runs", first, ...rest].join(" ");
    throw new ReinsError("invalid_input", `This would start a goal named "${first}". Did you mean: ${meant}`);
  }
}

async function usualAgent(reins: Client, project: ProjectView | null): Promise<string> {
  const worker = project?.settings.worker_agent_id ?? (await reins.instance.get()).settings.worker_agent_id;
  if (worker) {
    return worker;
  }
  const ids = (await reins.agents.list({})).items.map(({ id }) => id);
  const [only, ...others] = ids;
  if (only && others.length === 0) {
    return only;
  }
  const advice = only ? `Choose with --agent: ${ids.join(", ")}.` : "Add an agent with: reins agent apply FILE";
  throw new ReinsError("invalid_input", `No worker_agent_id says who is to do this. ${advice}`);
}

async function projectFor(reins: Client, { project }: Options): Promise<ProjectView | null> {
  if (project !== undefined) {
    return project === false ? null : reins.projects.get({ id: project });
  }
  const here = await projectHere(reins);
  const branch = await askGit(["branch", "--show-current"]);
  if (branch !== here.target_branch || (await askGit(["--no-optional-locks", "status", "--porcelain"]))) {
    remark([toned("yellow", `The agent sees what is committed on ${here.target_branch}, and not your files here.`)]);
  }
  return here;
}

async function run(reins: Client, words: string, options: Options): Promise<void> {
  const objective = words === STANDARD_INPUT ? await readText(STANDARD_INPUT) : words;
  if (objective.trim() === "") {
    throw new ReinsError("invalid_input", 'Say what is to be done, as in: reins run "Fix the flaky test"');
  }
  const project = await projectFor(reins, options);
  const { id } = await reins.goals.create({
    title: options.title ?? titleOf(objective),
    objective,
    project_id: project?.id,
    budget: { max_cost_usd: options.maxCost },
    ...(options.plan ? { plan: true } : { agent_id: options.agent ?? (await usualAgent(reins, project)) }),
  });
  await launch(reins, id, options);
}

export function runCommand(reins: Client, operations: Operation[]): Command {
  return new Command("run")
    .description("Start a goal on the repository that you are in")
    .argument("<objective...>", 'What is to be done, or "-" to read it from standard input')
    .option("-w, --watch", "Follow it until it ends or needs a person")
    .option("-a, --agent <id>", "Who does it. By default the worker_agent_id, or the only agent")
    .addOption(new Option("--plan", "Have the planner split it into tasks").conflicts("agent"))
    .option("-p, --project <id>", "Work on this project, wherever you are")
    .option("--no-project", "Work on no repository. The result is text")
    .option("--title <text>", "By default, the objective's first line")
    .option("--max-cost <usd>", "The most that it may spend", parseNumber)
    .action((words: string[], _, command: Command) => {
      refuseSlip(words, operations);
      return run(reins, words.join(" "), command.optsWithGlobals());
    });
}
